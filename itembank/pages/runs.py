"""The results of analyses, and what can be done with them."""

from typing import Any

from django.http import HttpResponse
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from itembank.analyses import adoption
from itembank.analyses.flags import FLAGS, MISKEY
from itembank.analyses.models import WITH_ESTIMATES, Basis, Kind, Run
from itembank.analyses.orders import LinkMethod, has_scale, repeat_order
from itembank.analyses.runs import Row, find_run, listed_runs, stale_among
from itembank.analyses.tables import WITH_TABLES, download_table
from itembank.banks.permissions import Can
from itembank.errors import NotFound, Refusal
from itembank.items.lookup import find_version
from itembank.pages.base import FORM, POST, Visit, attachment, bank_page
from itembank.parameters.models import Scale
from itembank.reviews.tasks import pending_tasks

FLAGGED_SHOWN = 8
ROWS_SHOWN = 100
SORTABLE = {"n", "a", "b", "se_b", "infit", "p", "corrected_item_total", "discrimination_index"}
SORTABLE |= {"difference"}


def run_context(visit: Visit, run: Run) -> dict[str, Any]:
    """What every page about a run has. `page` holds its items, as the query filters and sorts."""
    rows: list[Row] = run.details.get("items", [])
    gravity = list(FLAGS)
    flagged = sorted(
        (r for r in rows if r.get("flags")), key=lambda r: gravity.index(r["flags"][0])
    )
    order = visit.request.GET.get("sort", "")
    if visit.request.GET.get("flagged"):
        rows = flagged
    if (column := order.removeprefix("-")) in SORTABLE:
        sign = -1 if order.startswith("-") else 1
        rows = sorted(rows, key=lambda r: (r.get(column) is None, sign * (r.get(column) or 0)))
    return {
        "run": run,
        "summary": run.summary,
        "details": run.details,
        "stale": bool(stale_among([run], visit.bank)),
        "flagged": flagged[:FLAGGED_SHOWN],
        "page": visit.paginate(rows, ROWS_SHOWN),
        "has_table": run.kind in WITH_TABLES,
    }


@bank_page("calibration")
def run_list(visit: Visit) -> HttpResponse:
    """Item analyses are on the pages of their batches."""
    page = visit.paginate(listed_runs(visit.bank).exclude(kind=Kind.CLASSICAL))
    adopted = visit.bank.runs.filter(pk__in=[run.pk for run in page], adopted__isnull=False)
    return visit.render(
        "analyses/list.html",
        page=page,
        stale=stale_among(page, visit.bank),
        adopted=set(adopted.values_list("pk", flat=True).distinct()),
        scales=Scale.objects.filter(domain__bank=visit.bank).order_by("domain"),
        has_data=visit.bank.batches.exists(),
    )


@bank_page("calibration")
def run(visit: Visit, pk: int) -> HttpResponse:
    found = find_run(visit.bank, pk)
    return visit.render(f"analyses/{found.kind}.html", **run_context(visit, found))


@bank_page("calibration")
def estimates(visit: Visit, pk: int) -> HttpResponse:
    found = find_run(visit.bank, pk, *WITH_ESTIMATES)
    return visit.render("analyses/estimates.html", **run_context(visit, found))


@bank_page("calibration")
def model_fit(visit: Visit, pk: int) -> HttpResponse:
    from itembank.analyses.comparison import compare_runs

    found = find_run(visit.bank, pk, Kind.CALIBRATION)
    comparison = compare_runs(found) if found.summary["converged"] else None
    return visit.render("analyses/fit.html", comparison=comparison, **run_context(visit, found))


@bank_page("calibration")
def run_item(visit: Visit, pk: int, id: str) -> HttpResponse:
    found = find_run(visit.bank, pk, *WITH_ESTIMATES, Kind.CLASSICAL, Kind.DIF)
    if (row := found.row(id)) is None:
        raise NotFound(_("{id} is not in this run.").format(id=id))
    version = find_version(visit.bank, id)
    miskey = pending_tasks(visit.bank).filter(version=version, kind=MISKEY).first()
    context = run_context(visit, found)
    return visit.render("analyses/item.html", row=row, version=version, miskey=miskey, **context)


@bank_page("calibration", methods=FORM, to_post=Can.MAINTAIN)
def adopt(visit: Visit, pk: int) -> HttpResponse:
    found = find_run(visit.bank, pk, *WITH_ESTIMATES)
    if visit.request.method == "POST":
        ticked = visit.request.POST.getlist("items")
        if "others" in visit.request.POST:
            shown = set(visit.request.POST.getlist("shown"))
            firm = [each.row["id"] for each in adoption.proposals(found) if each.recommended]
            ticked += [name for name in firm if name not in shown]
        if not ticked:
            raise Refusal(_("Tick the items whose estimates you want to adopt."))
        adoption.adopt_run(visit.actor, found, ticked, visit.request.POST.get("reason", ""))
        count = len(ticked)
        saying = ngettext("{count} estimate adopted.", "{count} estimates adopted.", count)
        return visit.redirect("adopt-run", pk, saying=saying.format(count=count))
    proposals = adoption.proposals(found)
    proposals.sort(key=lambda each: (each.adopted, not each.is_open, each.recommended))
    page = visit.paginate(proposals, ROWS_SHOWN)
    firm = [sum(each.recommended for each in some) for some in (proposals, page)]
    scaled = found.domain is not None and has_scale(found.domain)
    return visit.render(
        "analyses/adopt.html",
        firm_elsewhere=firm[0] - firm[1],
        done=not firm[0] and any(each.adopted for each in proposals),
        open=sum(proposal.is_open for proposal in proposals),
        obstacle=adoption.obstacle(found),
        linkable=scaled and not adoption.is_on_scale(found) and not adoption.flaw(found),
        defines_scale=found.basis == Basis.FIRST and not scaled,
        methods=LinkMethod.choices,
        **run_context(visit, found) | {"page": page},
    )


@bank_page("calibration", Can.MAINTAIN, POST)
def adopt_effects(visit: Visit, pk: int) -> HttpResponse:
    adoption.adopt_run(visit.actor, find_run(visit.bank, pk, Kind.POSITIONS))
    return visit.redirect("calibrations", saying=_("The scale has these position effects now."))


@bank_page("calibration", Can.MAINTAIN, POST)
def again(visit: Visit, pk: int) -> HttpResponse:
    return visit.start(repeat_order(find_run(visit.bank, pk), visit.request.POST.get("link", "")))


@bank_page("calibration", Can.MAINTAIN)
def table(visit: Visit, pk: int, extension: str) -> HttpResponse:
    return attachment(*download_table(visit.actor, find_run(visit.bank, pk), extension))


@bank_page("calibration", Can.MAINTAIN, POST)
def scores(visit: Visit, pk: int) -> HttpResponse:
    from itembank.analyses.score_files import download_scores
    from itembank.loop.scores import read_ids

    found = find_run(visit.bank, pk, Kind.SCORES)
    identifiers = read_ids(visit.request.FILES.get("ids"))
    return attachment(*download_scores(visit.actor, found, identifiers))


@bank_page("calibration")
def chart(visit: Visit, pk: int, name: str) -> HttpResponse:
    from itembank.pages.charts import runs

    asked = visit.request.GET
    return runs.draw(find_run(visit.bank, pk), name, asked.get("item", ""), "narrow" in asked)


urlpatterns = [
    path("calibration/", run_list, name="calibrations"),
    path("runs/<int:pk>/", run, name="run"),
    path("runs/<int:pk>/items/", estimates, name="run-estimates"),
    path("runs/<int:pk>/items/<str:id>/", run_item, name="run-item"),
    path("runs/<int:pk>/fit/", model_fit, name="run-fit"),
    path("runs/<int:pk>/adopt/", adopt, name="adopt-run"),
    path("runs/<int:pk>/adopt-effects/", adopt_effects, name="adopt-effects"),
    path("runs/<int:pk>/again/", again, name="run-again"),
    path("runs/<int:pk>/table.<slug:extension>", table, name="run-table"),
    path("runs/<int:pk>/scores/", scores, name="run-scores"),
    path("runs/<int:pk>/charts/<slug:name>.svg", chart, name="run-chart"),
]
