"""The features in the order of the loop, each with its steps by page, by API and by command."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from urllib.parse import parse_qsl

from benchmarks.features.feature import (
    Feature,
    bulk_by_api,
    get,
    import_by_page,
    post,
    responses_by_page,
    retitle_in_editor,
    run,
    steps,
    submit,
)
from benchmarks.features.items import WORDS
from benchmarks.features.sizes import Size
from exports.catalogue import FORMATS
from itembank.accounts.models import AuditEntry
from itembank.analyses.models import Run
from itembank.drift.models import Decision, MaintenanceReport
from itembank.items.models import Item, ItemVersion
from itembank.jobs.models import Job
from itembank.parameters.models import Adoption
from itembank.pools.models import Design, Pool, ReleaseItem
from itembank.responses.models import Batch
from itembank.simulations.models import Simulation

VERSIONS = ItemVersion.objects
APPROVED = VERSIONS.filter(status="approved")
ANY_ID = r"[MLN]\d{10}"


@dataclass(frozen=True)
class Facts:
    """What a user would know at this point. Without `look_up`, enough to list the features."""

    size: Size
    inputs: Path
    out: Path
    versions: dict[str, ItemVersion] = field(default_factory=dict)
    calibration: int | None = None
    batch: int | None = None

    @classmethod
    def look_up(cls, size: Size, inputs: Path, out: Path) -> "Facts":
        first = VERSIONS.filter(is_latest=True, item__number__lte=3, item__domain__code="M")
        runs = Run.objects.order_by("pk").values_list("pk", flat=True)
        return cls(
            size,
            inputs,
            out,
            {version.item.source_id: version for version in first.select_related("item")},
            runs.filter(kind="calibrate").first(),
            Batch.objects.filter(name="year").values_list("pk", flat=True).first(),
        )

    def id(self, source_id: str) -> str:
        return str(self.versions.get(source_id, "unknown"))


def features(f: Facts) -> list[Feature]:
    parts = (writing, piloting, calibrating, finding, releasing, watching, reading, keeping)
    return [feature for part in parts for feature in part(f)]


def writing(f: Facts) -> Iterator[Feature]:
    table, draft, item = f.inputs / "items.csv", f.id("Q1"), f.id("Q2")
    yield Feature(
        "Import an item table",
        import_by_page(table),
        post("item-imports/", files=table),
        run("import-items", table),
        adds=(Item.objects.all(), f.size.items),
        long=True,
        needed=True,
    )
    place = {"domain": "L", "subdomain": "1", "demand": "1"}
    for name, file, grows in (("a deck", "deck.pptx", "slides"), ("QTI", "qti.zip", "package")):
        yield Feature(
            f"Import {name}",
            import_by_page(f.inputs / file, **{"class": "L:1:1"}),
            post("item-imports/", files=f.inputs / file, **place),
            run("import-items --domain L --subdomain 1 --demand 1", f.inputs / file),
            adds=(Item.objects.all(), getattr(f.size, grows)),
            grows=grows,
            long=True,
        )
    yield Feature(
        "Edit an item",
        retitle_in_editor(draft, "Edited"),
        post(f"items/{draft}/", "PUT", revision=1, title="Edited"),
        adds=(VERSIONS.filter(item__source_id="Q1", title="Edited"), 1),
        needed=True,
    )
    yield Feature(
        "Comment in a review",
        submit(f"items/{draft}/review/", "text", text="Is B right too?"),
        post(f"items/{draft}/comments/", text="Is B right too?"),
        shows="Is B right too",
        adds=(AuditEntry.objects.all(), 1),
    )
    yield Feature(
        "Approve an item",
        submit(f"items/{draft}/", "reviewed"),
        post(f"items/{draft}/approve/", revision=2),
        run(f"approve {draft}"),
        adds=(APPROVED, 1),
    )
    yield Feature("Review queue", get("review/"), shows=ANY_ID)
    yield Feature(
        "Approve 200 from the queue",
        submit("review/", "reviewed", reviewed=...),
        adds=(APPROVED, min(200, f.size.items // 4)),
        undone=True,
    )
    yield Feature(
        "Approve all drafts",
        command=run("approve --all"),
        adds=(APPROVED, f.size.items // 4),
        long=True,
        needed=True,
    )
    yield Feature(
        "Tag the pool in bulk",
        steps(
            post("bulk-edit/?domain=M", all="1"),
            submit("", "step", step="preview", add_tags="checked"),
            submit("", "token", step="apply"),
        ),
        bulk_by_api(filters={"domain": "M"}, attributes={"add_tags": ["checked"]}),
        adds=(Item.objects.filter(tags__name="checked"), f.size.pool),
        grows="pool",
    )
    yield Feature(
        "Export a deck",
        post("deck/?domain=M&tag=common&band=3"),
        post("deck/?domain=M&tag=common&band=3"),
        shows="ppt/slides/slide1.xml",
        grows="pool",
    )
    yield Feature("Open the editor", get(f"items/{item}/edit/"), shows=item)


def piloting(f: Facts) -> Iterator[Feature]:
    """A pilot takes 2,000 items at most, so this one has a fifth of the pool."""
    query = "tag=common"
    yield Feature(
        "Save a pool",
        submit("new-pool/?domain=M", "name", name="fifth", query=query),
        post("pools/", name="fifth", domain="M", query=query),
        run(f"save-pool fifth --domain M --filter {query}"),
        adds=(Pool.objects.filter(query__contains=query), 1),
        needed=True,
    )
    yield Feature(
        "Design a pilot",
        submit("new-pilot/", "name", name="pilot", **{"length-M": 10, "pool-M": "fifth"}),
        post("pilots/", name="pilot", sections=[{"pool": "fifth", "length": 10}]),
        run("design-pilot --name pilot --pool fifth=10"),
        adds=(Design.objects.all(), 1),
        grows="pool",
        needed=True,
    )
    yield Feature(
        "Print a pilot",
        steps(*(submit("designs/pilot/", "what", what=w) for w in ("key", "sheet", "booklets"))),
        post("designs/pilot/prints/"),
        run("print-booklets pilot --out", f.out),
        adds=(AuditEntry.objects.filter(verb="printed"), 1),
        grows="pool",
    )


def import_responses(name: str, file: Path, count: int, grows: str) -> Feature:
    """With the item analysis and the drift check that a new batch starts."""
    return Feature(
        name,
        responses_by_page(file),
        post("batches/", file=file),
        run("import-responses", file),
        adds=(Batch.objects.filter(name=file.stem, responses=count), 1),
        grows=grows,
        long=True,
        needed=True,
    )


def analysis(name: str, kind: str, route: str, *more: object, **given: str) -> Feature:
    """The form, the API and the command call their options by the same names."""
    finished = {"summary__scored__gt": 0} if kind == "scores" else {"summary__converged": True}
    options = " ".join(f"--{key} {value}" for key, value in given.items())
    return Feature(
        name,
        submit(f"calibration/new/{kind}/", "domain", domain="M", **given),
        post(route, domain="M", **given),
        run(f"{kind} --domain M {options}", *more),
        adds=(Run.objects.filter(kind=kind, **finished), 1),
        grows="responses",
        long=True,
        needed=given == {"model": "rasch"},
    )


def drift_check(name: str, needed: bool = False) -> Feature:
    return Feature(
        name,
        post("drift/M/check/"),
        post("drift/M/"),
        run("drift --domain M"),
        adds=(Job.objects.filter(kind="check_drift"), 1),
        grows="responses",
        long=True,
        needed=needed,
    )


def calibrating(f: Facts) -> Iterator[Feature]:
    yield import_responses(
        "Import a year's log", f.inputs / "year.csv", f.size.responses, "responses"
    )
    yield Feature(
        "Analyze a batch",
        post(f"responses/{f.batch}/analyse/"),
        post("item-analyses/", batch="year"),
        run("analyze --batch year"),
        adds=(Run.objects.filter(kind="analyze"), 1),
        grows="responses",
        long=True,
    )
    yield analysis("Calibrate, Rasch", "calibrate", "calibrations/", model="rasch")
    yield analysis("Calibrate, 2PL", "calibrate", "calibrations/", model="2pl")
    yield Feature(
        "Adopt",
        submit(f"runs/{f.calibration}/adopt/", "items"),
        post(f"runs/{f.calibration}/adopt/"),
        run(f"adopt {f.calibration}"),
        adds=(Adoption.objects.all(), f.size.pool // 2),
        grows="pool",
        needed=True,
    )
    yield drift_check("First drift check", needed=True)
    yield analysis("DIF", "dif", "dif-checks/", by="group")
    yield analysis("Position effects", "positions", "position-checks/")
    yield analysis("Dimensions", "dimensions", "dimension-checks/")
    yield analysis("Score persons", "scores", "scorings/", "--out", f.out / "scores.csv")
    parameters = f.inputs / "parameters.csv"
    yield Feature(
        "Link parameters",
        submit("calibration/new/link_parameters/", "file", domain="M", file=parameters),
        post("parameter-links/", domain="M", file=parameters),
        run("link-parameters --domain M", parameters),
        adds=(Run.objects.all(), 1),
        grows="pool",
        long=True,
    )
    yield import_responses("Import a paper form", f.inputs / "paper.csv", f.size.month, "month")
    yield Feature(
        "Link a paper form",
        submit("calibration/new/form/", "batches", domain="M", batches="paper"),
        post("calibrations/", domain="M", model="rasch", batches=["paper"], form=True),
        run("calibrate --domain M --model rasch --batch paper --form"),
        adds=(Run.objects.filter(kind="calibrate"), 1),
        grows="month",
    )


def finding(f: Facts) -> Iterator[Feature]:
    item = f.id("Q2")
    yield Feature("List items", get("items/"), get("items/"), run("items"), shows=item)
    yield Feature("List all items as JSON", command=run("items --json"), shows=item)
    yield Feature(
        "List items as xlsx",
        get("items.xlsx"),
        get("items.xlsx"),
        run("items --xlsx", f.out / "items.xlsx"),
        adds=(AuditEntry.objects.all(), 1),
        long=True,
    )
    queries = {
        "List, page 2": "page=2",
        "Sort by title": "sort=title",
        "Sort by difficulty": "sort=-b",
        "Search a common word": f"search={WORDS[0]}",
        "Search two words": f"search={WORDS[20]}+{WORDS[30]}",
        "Search part of an ID": f"search={item[1:7]}",
        "Filter by class": "domain=M&subdomain=Quantity&demand=Reflection",
        "Filter by author": "author=maintainer",
        "Filter by rights": "needs=rights",
        "Filter by custom field": "field_year_min=7&field_year_max=8",
        "Filter by difficulty": "b_min=1&b_max=3",
        "Search with three filters": f"search={WORDS[0]}&tag=common&band=3&status=approved",
    }
    for name, query in queries.items():
        yield Feature(name, get(f"items/?{query}"), get(f"items/?{query}"), shows=ANY_ID)
    for name, query in (
        ("Search a rarer word", f"search={WORDS[90]}"),
        ("Filter by tag", "tag=rare"),
    ):
        [(option, value)] = parse_qsl(query)
        listing = get(f"items/?{query}")
        yield Feature(name, listing, listing, run(f"items --{option} {value}"), shows=ANY_ID)
    for name, path in (("an item", ""), ("its history", "history/"), ("its review", "review/")):
        yield Feature(
            f"Open {name}", get(f"items/{item}/{path}"), get(f"items/{item}/{path}"), shows=item
        )


def releasing(f: Facts) -> Iterator[Feature]:
    of_pool = partial(Feature, grows="pool")
    yield of_pool(
        "Simulate",
        submit("simulations/new/?domain=M", "examinees"),
        post("simulations/", domain="M"),
        run("simulate --domain M"),
        adds=(Simulation.objects.all(), 1),
        long=True,
        needed=True,
    )
    yield of_pool(
        "Assemble two forms",
        submit("new-forms/?domain=M", "length", name="forms", length=20, forms=2),
        post("forms/", name="forms", domain="M", length=20, forms=2),
        run("assemble --name forms --domain M --length 20 --forms 2"),
        adds=(Design.objects.all(), 1),
        long=True,
    )
    yield of_pool(
        "Check a release",
        get("new-release/preview/?domain=M&kind=pool"),
        post("release-check/", domain="M"),
        run("check-release --domain M"),
        shows="[Rr]eliability",
    )
    yield of_pool(
        "Release",
        submit("new-release/?domain=M", "name", name="first"),
        post("releases/", domain="M", name="first"),
        run("release --domain M --name first"),
        adds=(ReleaseItem.objects.all(), f.size.pool // 2),
        needed=True,
    )
    for name in FORMATS:
        path = f"releases/first/exports/{name}/"
        yield of_pool(
            f"Export {name}",
            steps(get(path), post(path)),
            get(path),
            run(f"export --release first --format {name} --out", f.out),
            adds=(AuditEntry.objects.filter(verb="exported"), 1),
            long=True,
        )


def watching(f: Facts) -> Iterator[Feature]:
    leaked, item = f.id("Q0"), f.id("Q2")
    yield import_responses(
        "Import a month's log", f.inputs / "month.csv", f.size.month, "responses"
    )
    yield drift_check("Drift check with nothing new")
    yield Feature("Drift dashboard", get("drift/?domain=M"), get("drift/M/"), shows=leaked)
    yield Feature("Drift of an item", get(f"items/{leaked}/drift/"), shows="logits easier")
    yield Feature(
        "Decide on an alarm",
        submit(f"items/{leaked}/drift/", "action", action="retire"),
        post(f"items/{leaked}/drift-decision/", action="retire"),
        run(f"decide {leaked} retire"),
        adds=(Decision.objects.all(), 1),
        grows="responses",
        long=True,
    )
    yield Feature(
        "Maintenance report",
        post("maintenance/"),
        post("maintenance/"),
        run("maintain"),
        adds=(MaintenanceReport.objects.all(), 1),
        grows="responses",
        long=True,
    )
    key = "A" if f.versions and f.versions["Q2"].content.response.key_text != "A" else "B"
    yield Feature(
        "Correct a key",
        post(f"items/{item}/correct-key/", key=key),
        post(f"items/{item}/correct-key/", key=key),
        run(f"correct-key {item} {key}"),
        adds=(VERSIONS.filter(item__source_id="Q2"), 1),
    )


def reading(f: Facts) -> Iterator[Feature]:
    number = f.calibration
    for name, page, api, command, shows in (
        ("Overview", ".", None, None, "Mathematics"),
        ("Planning", "planning/", None, None, "Mathematics"),
        ("Coverage", "planning/M/", "domains/M/coverage/", "coverage --domain M", "Quantity"),
        ("Rights", "rights/", "rights/", "rights", ANY_ID),
        ("Tasks", "tasks/", "tasks/", "tasks", ANY_ID),
        ("Batches", "responses/", "batches/", None, "year"),
        ("Open a batch", f"responses/{f.batch}/", None, None, ANY_ID),
        ("Runs", "calibration/", "runs/", "runs", "Rasch"),
        ("Open a calibration", f"runs/{number}/", f"runs/{number}/", f"runs {number}", "Rasch"),
        ("Its estimates", f"runs/{number}/items/", f"runs/{number}/table.csv", None, ANY_ID),
        (
            "Its model fit",
            f"runs/{number}/fit/",
            f"runs/{number}/comparison/",
            f"compare {number}",
            "[Rr]asch",
        ),
        ("Open a pilot", "designs/pilot/", "designs/pilot/", None, "[Bb]ooklets"),
        ("Pools", "pools/", "pools/", "pools", "fifth"),
        ("Open a pool", "pools/fifth/", "pools/fifth/", None, "fifth"),
        ("Simulations", "simulations/", "simulations/", "simulations", "Mathematics"),
        ("Open a simulation", "simulations/1/", "simulations/1/", None, ANY_ID),
        ("Releases", "releases/", "releases/", None, "first"),
        ("Open a release", "releases/first/", "releases/first/", None, ANY_ID),
        ("Jobs", "jobs/", "jobs/", None, "year"),
        ("Audit trail", "audit/", "audit/", None, "first"),
    ):
        yield Feature(name, get(page), api and get(api), command and run(command), shows=shows)


def keeping(f: Facts) -> Iterator[Feature]:
    archive = f.out / "backup.zip"
    yield Feature(
        "Erase persons",
        post(f"responses/{f.batch}/erase/"),
        post(f"batches/{f.batch}/erase-persons/"),
        run("erase-persons --batch year"),
        adds=(Batch.objects.filter(covariates=[]), 1),
        grows="responses",
        long=True,
    )
    yield Feature("Verify", command=run("verify", bank=False), shows="No faults")
    yield Feature(
        "Back up",
        command=run("backup", archive, bank=False),
        adds=(AuditEntry.objects.filter(verb="backed up"), 1),
        needed=True,
    )
    yield Feature(
        "Restore",
        command=run("restore", archive, bank=False),
        adds=(Item.objects.all(), f.size.items),
        from_empty=True,
    )
