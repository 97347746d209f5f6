import io
import json
import re
import zipfile
from collections import Counter
from dataclasses import replace

import ironcalc
import openpyxl
import pytest
from django.core.management import CommandError

from exports.catalogue import FORMATS
from itembank.accounts.actors import OPERATOR
from itembank.errors import Refusal
from itembank.items.enemies import make_enemies
from itembank.items.formats import Essay, Matrix, MultipleChoice, ShortAnswer
from itembank.items.lookup import find_version
from itembank.items.versions import Draft, correct_key, retire, save_draft
from itembank.pools import printing
from itembank.pools.designs import find_design
from itembank.pools.releases import find_release
from itembank.responses.batches import read_batch
from tests.builders import make_items
from tests.exports.releases import MIXED, exported, release_of, unpacked


@pytest.fixture
def pilot(bank, command):
    def design(*arguments):
        command("design-pilot", "main", "--name", "p", *arguments)
        return find_design(bank, "p")

    return design


@pytest.fixture
def assemble(command):
    return lambda *arguments: command(
        "assemble", "main", "--name", "f", "--domain", "M", *arguments
    )


def test_a_pilot_crosses_its_domains_and_reports_the_balance(bank, maths, pilot):
    make_items(maths, 7)
    make_items(bank.domain("L"), 7)
    design = pilot("--domain", "M=3", "--domain", "L=4")
    assert (len(design.booklets), {len(row) for row in design.booklets}) == (14, {7})
    assert [(s["exact"], s["per_pair"]) for s in design.report["sections"]] == [
        (True, [2, 2]),
        (True, [4, 4]),
    ]
    assert design.report["persons"] == 234  # 100 × 7 / 3


def test_a_pilot_warns_of_enemies_that_meet_and_of_missing_anchors(maths, stock, pilot, command):
    stock({1: 1})
    new = stock({2: 3}, calibrated=False)
    make_enemies(OPERATOR, maths.bank, new[:2])
    command("save-pool", "main", "new", "--domain", "M", "--filter", "calibrated=no")
    anchors, enemies = pilot("--pool", "new=2").report["notes"]
    assert "as anchors" in anchors
    assert f"{new[0]} + {new[1]}" in enemies


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--domain", "M=5"], "4 are usable. M0051111: It is not approved"),
        (["--domain", "M=1"], "nothing links"),
        (["--domain", "M=3", "--block", "2"], "no multiple"),
        (["--domain", "M=2", "--domain", "M=3"], "each domain once"),
        (["--domain", "M=many"], "Expected `int`"),
    ],
)
def test_a_pilot_that_cannot_work_is_refused_with_the_cause(maths, pilot, arguments, cause):
    make_items(maths, 4)
    make_items(maths, approved=False)
    with pytest.raises(CommandError, match=cause):
        pilot(*arguments)


def test_the_filled_in_sheet_imports_with_booklet_and_positions(maths, pilot, command, tmp_path):
    typed = {
        make_items(maths)[0]: ("answer", "b", "B"),
        make_items(maths, 1, MultipleChoice(("x", "y", "z"), (0, 2)))[0]: ("answer", "ac", "A,C"),
        make_items(maths, 1, Matrix(("x", "y"), ("r", "s"), (1, 0)))[0]: ("answer", "B-", "B,-"),
        make_items(maths, 1, ShortAnswer(("1/2",)))[0]: ("answer", "1/2", "1/2"),
        make_items(maths, 1, Essay(3))[0]: ("score", "2", None),
        make_items(maths)[0]: ("answer", "omitted", None),
    }
    design = pilot("--domain", "M=3")
    command("print-booklets", "main", "p", "--out", tmp_path, "--copies", "2")
    book = openpyxl.load_workbook(tmp_path / "answers.xlsx")
    by_id = {str(version): entry for version, entry in typed.items()}
    for person, _booklet, _position, item, answer, score, _hint in book.active.iter_rows(min_row=3):
        column, text, _stored = by_id[item.value]
        cell = answer if column == "answer" else score
        assert cell.number_format == "@"
        cell.value = text if person.value.endswith("-1") else None  # second copies stay unused
    book.save(tmp_path / "answers.xlsx")
    with pytest.raises(CommandError, match="may hold typed answers"):
        command("print-booklets", "main", "p", "--out", tmp_path)
    assert command("import-responses", "main", tmp_path / "answers.xlsx")["persons"] == 6
    rows = read_batch(maths.bank.batches.get(), ["booklet"])
    assert set(rows.select("covariate:booklet", "position", "version").rows()) == {
        (str(number), position, pk)
        for number, booklet in enumerate(design.booklets, 1)
        for position, pk in enumerate(booklet, 1)
    }
    assert set(rows.select("version", "answer").rows()) == {(v.pk, e[2]) for v, e in typed.items()}
    assert (Counter(rows["state"])["omitted"], rows["score"].drop_nulls().to_list()) == (3, [2] * 3)


def test_a_cell_left_empty_in_a_used_copy_is_an_omission(maths, pilot, command, tmp_path):
    make_items(maths, 2)
    make_items(maths, 1, Essay())
    pilot("--domain", "M=3")
    command("print-booklets", "main", "p", "--out", tmp_path, "--copies", "2")
    sheet = openpyxl.load_workbook(tmp_path / "answers.xlsx").active
    cell = next(cell for cell in sheet["E"] if cell.number_format == "@")
    book = ironcalc.load_from_xlsx(str(tmp_path / "answers.xlsx"))  # it works out the formulas
    book.set_user_input(0, cell.row, cell.column, "B")
    book.evaluate()
    book.save_to_xlsx(str(tmp_path / "typed.xlsx"))
    assert command("import-responses", "main", tmp_path / "typed.xlsx")["persons"] == 1
    assert Counter(read_batch(maths.bank.batches.get())["state"]) == {"answered": 1, "omitted": 2}


def test_offline_booklets_bring_their_pictures(maths, pilot):
    release_of(maths, MIXED)
    design = pilot("--domain", "M=3")
    files = printing.printed_files(OPERATOR, design)
    (html,) = (data.decode() for name, data in files.items() if name.startswith("booklets"))
    shown = set(re.findall(r'src="([^"]+)"', html))
    assert shown
    assert shown == {name for name in files if name.startswith("media/")}


def test_items_that_follow_each_other_print_their_shared_stimulus_once(maths, assemble):
    release_of(maths, MIXED)
    assemble("--length", len(MIXED))
    html = printing.printed_booklets(OPERATOR, find_design(maths.bank, "f"))
    assert (html.count("The ferry leaves"), html.count("same material")) == (1, 1)


def test_printing_freezes_a_draft_so_that_an_edit_starts_the_next_version(maths, pilot):
    first, _second = make_items(maths, 2, approved=False)
    design = pilot("--domain", "M=2", "--drafts")
    before = printing.printed_booklets(OPERATOR, design)
    first.refresh_from_db()
    edited = save_draft(OPERATOR, first, replace(Draft.of(first), title="Reworded"), revision=1)
    assert edited.number == 2
    assert printing.printed_booklets(OPERATOR, design) == before
    assert maths.bank.audit.filter(verb="printed").count() == 2


def test_booklets_hide_the_key_and_the_answer_key_follows_a_correction(maths, pilot):
    version, _other = make_items(maths, 2, ShortAnswer(("platypus",)))
    design = pilot("--domain", "M=2")
    correct_key(OPERATOR, version, "echidna")
    assert "echidna" in printing.printed_key(OPERATOR, design)
    booklets = printing.printed_booklets(OPERATOR, design)
    assert "platypus" not in booklets
    assert "echidna" not in booklets


def test_a_retired_item_is_not_printed_again_but_its_answers_can_be_typed_in(maths, pilot):
    version, _other = make_items(maths, 2)
    design = pilot("--domain", "M=2")
    retire(OPERATOR, version.item, "leaked")
    with pytest.raises(Refusal, match=f"{version}: It is retired"):
        printing.printed_booklets(OPERATOR, design)
    assert zipfile.is_zipfile(io.BytesIO(printing.printed_sheet(OPERATOR, design)))


def test_parallel_forms_meet_blueprint_target_time_and_enemies(bank, stock, assemble):
    versions = stock({1: 8, 2: 12})
    bank.items.update(expected_seconds=60)
    bank.items.filter(number__in=[3, 4, 12]).update(expected_seconds=300)
    bank.items.filter(number=20).update(expected_seconds=None)
    make_enemies(OPERATOR, bank, versions[8:14])
    demands = ["--subdomain", "Quantity=2", "--minutes", 6, "--theta", 0, "--information", 0.9]
    result = assemble("--length", 5, "--forms", 2, *demands)
    assert len({id for form in result["booklets"] for id in form}) == 10
    assert [entry["code"] for entry in result["left_out"]] == ["no_time"]
    for ids, figures in zip(result["booklets"], result["report"]["forms"], strict=True):
        form = [find_version(bank, id) for id in ids]
        assert sum(version.subdomain.name == "Quantity" for version in form) == 2
        assert sum(version.item.expected_seconds for version in form) <= 360
        assert len(set(form) & set(versions[8:14])) <= 1
        assert figures["information"][0] >= 0.9 - 1e-6


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--forms", 2, "--subdomain", "1=2"], "Quantity needs 4 items and has 3: 1 too few"),
        (["--forms", 3], "Calibrated items: the forms need 12, and 9 are usable"),
        (["--minutes", 3], "a length of 4 items; at most 3 minutes"),
        (["--theta", 0, "--information", 2], "information of 2 at θ = 0"),
        (["--information", 2], "needs one θ for each"),
        (["--uncalibrated", 1], "Uncalibrated items: the forms need 1"),
        (["--forms", 2, "--search-seconds", 1e-9], "there may be some"),
    ],
)
def test_impossible_forms_say_which_demand_fails(bank, stock, assemble, arguments, cause):
    stock({1: 3, 2: 6})
    bank.items.update(expected_seconds=60)
    with pytest.raises(CommandError, match=cause):
        assemble("--length", 4, *arguments)


def test_an_assembled_form_is_released_in_its_order_with_its_pilot_items(
    bank, stock, assemble, command
):
    stock({1: 6})
    new = stock({2: 2}, calibrated=False)
    (form,) = assemble("--length", 5, "--uncalibrated", 2)["booklets"]
    release = command("release", "main", "--design", "f", "--name", "r")
    assert (release["kind"], release["items"]) == ("form", form)
    left_out = exported(find_release(bank, "r"), "catsim").left_out
    assert {entry["id"] for entry in left_out} == set(map(str, new))


def test_a_form_with_an_item_retired_since_is_not_released(bank, stock, assemble, command):
    versions = stock({1: 3})
    assemble("--length", 3)
    retire(OPERATOR, versions[0].item, "leaked")
    with pytest.raises(CommandError, match="It is retired"):
        command("release", "main", "--design", "f", "--name", "r")


@pytest.mark.parametrize("format_name", FORMATS)
def test_a_pilot_form_with_no_scale_exports_without_parameters_or_not_at_all(
    bank, maths, command, format_name
):
    make_items(maths, 3)
    command("release", "main", "--domain", "M", "--name", "r", "--kind", "form", "--pilot")
    release = find_release(bank, "r")
    if format_name not in ("qti3", "qti21", "xlsx", "bundle"):
        with pytest.raises(Refusal, match="not calibrated"):
            exported(release, format_name)
        return
    files = unpacked(exported(release, format_name))
    assert b"no scale yet" in b"".join(files.values())
    assert b"B-Param" not in files.get("usage.xml", b"")
    if format_name == "bundle":
        bundle = json.loads(files["release.json"])
        assert [bundle["scale"], *(item["parameters"] for item in bundle["items"])] == [None] * 4


def test_a_cat_pool_takes_no_uncalibrated_items(maths, command):
    make_items(maths)
    with pytest.raises(CommandError, match="Only a fixed form"):
        command("release", "main", "--domain", "M", "--name", "r", "--pilot")


def test_pages_lead_from_a_pilot_to_paper_and_from_forms_to_a_release(maths, signed_in, run_jobs):
    make_items(maths, 7)
    client, pages = signed_in("maintainer"), "/banks/main/"
    job = client.post(pages + "new-pilot/", {"name": "p", "length-M": 3}).url
    fields = {"name": "f", "length": 3, "forms": 2, "max_uses": 1, "search_seconds": 5}
    client.post(pages + "new-forms/?domain=M", fields | {"theta": "−1, 0,5"})
    run_jobs()
    assert client.get(job).url == pages + "designs/p/"
    assert b"7 approved items" in client.get(pages + "new-pilot/").content
    page = client.get(pages + "designs/p/")
    assert b"Exactly balanced" in page.content
    assert page.context["form"]["copies"].value() == 34  # 234 persons on 7 booklets
    paper = client.post(pages + "designs/p/", {"first": 2, "last": 3, "copies": 1}).content
    assert paper.count(b'class="candidate"') == 6
    assert find_design(maths.bank, "f").report["theta"] == [-1, 0.5]
    page = client.post(pages + "designs/f/booklets/2/", {"name": "r"}, follow=True)
    assert b"The release is frozen" in page.content


def test_the_api_designs_prints_assembles_and_releases(maths, signed_in, run_jobs):
    make_items(maths, 4)
    client, api = signed_in("maintainer"), "/api/banks/main/"
    client.post(
        api + "pilots/", {"name": "p", "sections": [{"domain": "M", "length": 2}]}, format="json"
    )
    client.post(api + "forms/", {"name": "f", "domain": "M", "length": 2}, format="json")
    run_jobs()
    download = client.post(api + "designs/p/prints/").getvalue()
    names = {"answers.xlsx", "key.html", "style.css", "booklets-1-4.html"}
    assert set(zipfile.ZipFile(io.BytesIO(download)).namelist()) == names
    release = client.post(api + "designs/f/booklets/1/releases/", {"name": "r"}).json()
    assert [release["items"]] == client.get(api + "designs/f/").json()["booklets"]
