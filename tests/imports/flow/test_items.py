import csv
import io
import shutil
from datetime import timedelta

import pytest
from django.utils import timezone

from itembank.imports.decks import illustration
from itembank.imports.items import apply
from itembank.imports.models import PendingImport
from itembank.items.lookup import find_version, latest_versions
from itembank.items.media import read_media
from itembank.jobs import work
from itembank.jobs.models import Job
from itembank.loop.schedule import keep_schedules
from tests.builders import make_items
from tests.imports.decks.builder import Deck
from tests.imports.flow.visitor import as_upload, faulty_deck
from tests.imports.items.importing import SUM, run, table
from tests.imports.tables.saving import as_xlsx

ODD = {"Nr": "M0011111", "Wortlaut": "2 + 2?", "A": "3", "B": "four", "Gewusst": "B"}


def classes(bank):
    return [(one.subdomain.number, one.demand.number) for one in latest_versions(bank)]


def second_subdomain(maths):
    return f"{maths.subdomain('2')} · {maths.demand('1')}"


def stored(storage):
    return list(storage.glob("pending/*"))


def test_a_faulty_deck_is_mended_in_the_preview_and_then_imported(visitor, maths, storage):
    person = visitor("author").upload("items", faulty_deck())
    assert "Problem (3)" in person.text
    assert not person.page.xpath("//article[contains(header, 'slide 2')]//*[. = 'Key']")
    [rejected] = person.page.xpath("//article[contains(header, 'slide 4')]//img/@src")
    assert person.client.get(rejected).getvalue().startswith(b"\x89PNG")
    person.set("B", within="slide 2").set("Leave out", within="slide 4")
    person.set("Where do items belong", second_subdomain(maths)).press("Apply")
    assert not maths.bank.items.exists()
    person.press("Import")
    versions = latest_versions(maths.bank)
    assert [one.content.response.key_text for one in versions] == ["C", "B", "A"]
    assert classes(maths.bank) == [(1, 2), (1, 2), (2, 1)]
    assert all(read_media(maths.bank, one.content.slides[0].media) for one in versions)
    assert (PendingImport.objects.count(), stored(storage)) == (0, [])


def test_the_preview_opens_before_the_slides_are_drawn_and_they_are_drawn_once(
    visitor, run_jobs, monkeypatch
):
    renderings, real = [], illustration.Rendering
    monkeypatch.setattr(illustration, "Rendering", lambda *a: renderings.append(a) or real(*a))
    person = visitor().upload("items", faulty_deck(), work=False)
    assert "Waiting for its turn" in person.text
    work.run(Job.objects.get().pk)
    assert "being drawn" in person.open(person.url).text
    assert "Which colour is the sky?" in person.text
    assert not renderings
    assert person.client.get(person.url, headers={"HX-Trigger": "drawing"}).status_code == 204
    run_jobs()
    source = person.open(person.url).page.xpath("//img[@class='slide']/@src")[0]
    assert person.client.get(source).getvalue().startswith(b"\x89PNG")
    person.set("B", within="slide 2").press("Apply").set("Leave out whatever").press("Import")
    assert (len(renderings), Job.objects.first().result["created"]) == (1, 2)


def test_a_long_preview_leaves_near_duplicates_to_the_report(visitor, monkeypatch):
    monkeypatch.setattr("itembank.imports.items.plan.TWINS_IN_PREVIEW", 1)
    person = visitor().upload("items", table(SUM, SUM | {"id": "M0021111"}))
    assert "report will name" in person.text
    assert "M0021111 ≈ M0011111" in person.press("Import").text


def test_problems_stop_the_import_until_they_are_left_out(visitor, bank):
    person = visitor().upload("items", table(SUM, SUM | {"id": "M0021111", "key": "F"}))
    assert "Mend the problems" in person.press("Import").text
    assert not bank.items.exists()
    assert "names none of the options" in person.set("Leave out whatever").press("Import").text
    assert bank.items.count() == 1


def test_changes_that_were_not_previewed_are_not_imported(visitor, bank):
    person = visitor().upload("items", table(SUM, SUM | {"id": "M0021111"}))
    assert "nothing is imported yet" in person.set("Leave out", within="row 3").press("Import").text
    assert not bank.items.exists()
    person.press("Import")
    assert bank.items.count() == 1


def test_an_import_stops_if_the_bank_has_changed_since_the_preview(visitor, bank):
    person = visitor().upload("items", table(SUM))
    run(bank, table(SUM | {"title": "Another sum"}))
    assert "something else than the preview" in person.press("Import").text
    assert find_version(bank, SUM["id"]).title == "Another sum"
    person.follow("Open the preview").press("Make a new preview").press("Import")
    assert find_version(bank, SUM["id"]).title == SUM["title"]


def test_a_failed_import_changes_nothing_and_keeps_the_upload(visitor, bank, storage, monkeypatch):
    monkeypatch.setattr(apply, "_remember", lambda changes: 1 / 0)
    visitor().upload("items", table(SUM)).press("Import").follow("Open the preview")
    assert (bank.items.count(), len(stored(storage))) == (0, 1)


def test_a_single_item_is_classified_and_the_same_file_then_adds_nothing(visitor, maths):
    rows = ({"question": f"{n} + {n}?", "key": 2 * n} for n in (1, 2))
    person = visitor().upload("items", file := table(*rows))
    person.set("Where do items belong", f"{maths.subdomain('1')} · ")
    person.set("Classify as", second_subdomain(maths), within="row 3").press("Apply").press(
        "Import"
    )
    assert "adds nothing" in person.upload("items", file).text
    person.press("Import")
    assert classes(maths.bank) == [(1, 1), (2, 1)]


def test_a_conflict_is_overwritten_only_where_that_was_chosen(visitor, maths):
    make_items(maths, 2, approved=False)
    changed = SUM | {"question": "What is 1 + 3?"}
    person = visitor().upload("items", table(changed, changed | {"id": "M0021111"}))
    assert person.page.xpath("//article//a/@href") == [
        f"/banks/main/items/M00{n}1111/" for n in (1, 2)
    ]
    person.set("Make this the new draft", within="row 3").press("Apply")
    person.set("Leave out whatever").press("Import")
    assert ["1 + 3" in one.content.text for one in latest_versions(maths.bank)] == [False, True]


def test_a_mapping_is_remembered_for_the_same_headers_and_can_be_changed(visitor, bank):
    person = visitor().upload("items", table(ODD))
    for header, name in (("Nr", "ID in"), ("Wortlaut", "Question"), ("Gewusst", "Right answer")):
        person.set(f"Read “{header}”", name)
    person.press("Apply").press("Import")
    assert "like the last one" in person.upload("items", table(ODD | {"Nr": "M0021111"})).text
    person.set("Read “Wortlaut”", "Text before").press("Apply").press("Import")
    assert [bool(one.content.question) for one in latest_versions(bank)] == [True, False]
    assert "no item table" in person.upload("items", table(ODD | {"More": "x"})).text


def test_only_what_the_file_leaves_open_is_asked(visitor, bank):
    person = visitor().upload("items", table(SUM))
    assert "leaves open" not in person.text
    person.upload("items", table(SUM | {"model": "2pl", "a": 1, "b": 0, "status": "approved"}))
    assert "a = 1.70" in person.set("Which scaling constant", "1.702").press("Apply").text


def test_a_sheet_is_chosen(visitor, bank):
    sheets = {name: [[*SUM], [*(SUM | {"title": name}).values()]] for name in ("May", "June")}
    person = visitor().upload("items", ("items.xlsx", as_xlsx(**sheets)))
    person.set("Which sheet", "June").press("Apply").press("Import")
    assert find_version(bank, SUM["id"]).title == "June"


def test_a_missing_picture_gets_a_placeholder_if_asked(visitor, maths):
    gift = ("quiz.gift", '[html]Which <img src\\="gone.png">? {=a ~b}')
    person = visitor().upload("items", gift).set("Import items whose pictures").press("Apply")
    person.set("Where do items belong", second_subdomain(maths)).press("Apply").press("Import")
    assert "Missing: gone.png" in latest_versions(maths.bank).get().content.text


def test_a_key_file_comes_along(visitor, bank):
    keys = as_upload(*table({"slide": 2, "key": "C"}))
    person = visitor().upload("items", faulty_deck(), key_file=keys)
    person.set("Leave out whatever").press("Import")
    assert find_version(bank, "M0021121").content.response.key_text == "C"


def test_choices_survive_turning_the_page(visitor, bank):
    person = visitor().upload("items", table(*(SUM | {"id": f"M{n:03}1111"} for n in range(1, 23))))
    person.set("Leave out", within="row 5").press("Next").set("Leave out", within="row 23")
    person.press("Previous").press("Import")
    assert bank.items.count() == 20


def test_the_report_has_a_line_for_every_slide(visitor):
    deck = Deck()
    deck.slide("My test", id="")
    deck.slide("=Long").text("A text to read first.", 40, 100)
    deck.item(title="=Long")
    deck.item(key=(), id="M0021121")
    person = visitor().upload("items", ("deck.pptx", deck.data)).set("Leave out whatever")
    person.press("Import").follow("See every slide and row")
    lines = csv.DictReader(io.StringIO(person.client.get(person.url[:-1] + ".csv").text))
    assert [(line["slide"], line["outcome"], line["title"]) for line in lines] == [
        ("1", "skipped", ""),
        ("2", "created", "'=Long"),
        ("3", "created", "'=Long"),
        ("4", "problem", ""),
    ]


@pytest.mark.parametrize("file", [("deck.pptx", b"PK no deck"), ("items.csv", "a,b\n1,\0")])
def test_an_unreadable_file_is_named_and_cannot_be_imported(visitor, file):
    person = visitor().upload("items", file)
    assert file[0] in person.page.xpath("string(//*[@role='alert'])")
    assert not person.page.xpath("//button[@name='confirm']")


def test_markup_in_a_file_stays_text(visitor):
    script = "<script>alert(1)</script>"
    person = visitor().upload(
        "items", table(SUM | {"title": script, "option_a": script, script: 1})
    )
    assert person.text.count(script) >= 3
    assert not person.page.xpath("//main//script")


def test_two_files_of_one_name_are_refused(visitor, storage):
    assert "same name" in visitor().upload("items", table(SUM), table(SUM)).text
    assert not stored(storage)


def test_only_the_uploader_and_maintainers_see_an_upload(visitor):
    person = visitor("author").upload("items", faulty_deck())
    picture = person.page.xpath("//img[@class='slide']/@src")[0]
    for role, status in (("author", 404), ("reviewer", 403), ("maintainer", 200)):
        client = visitor(role).client
        assert {client.get(url).status_code for url in (person.url, picture)} == {status}
        assert ("deck.pptx" in client.get("/banks/main/import/items/").text) == (status == 200)
    assert visitor("author").client.post(f"{person.url}discard/").status_code == 404


def test_discarding_deletes_the_files_and_stops_the_reading(visitor, storage):
    visitor().upload("items", table(SUM), work=False).press("Discard")
    assert (stored(storage), Job.objects.get().state) == ([], "cancelled")


def test_an_upload_is_deleted_after_a_day(visitor, storage, django_capture_on_commit_callbacks):
    for hours in (25, 23):
        visitor().upload("items", table(SUM))
        newest = PendingImport.objects.filter(pk=PendingImport.objects.first().pk)
        newest.update(created_at=timezone.now() - timedelta(hours=hours))
    with django_capture_on_commit_callbacks(execute=True):
        keep_schedules()
    assert [path.name for path in stored(storage)] == [newest.get().token.hex]


def test_an_upload_whose_file_is_gone_says_so(visitor, storage):
    person = visitor().upload("items", table(SUM))
    shutil.rmtree(storage / "pending")
    assert "Upload it again" in person.press("Apply").text


def test_a_key_that_someone_else_gave_meanwhile_is_not_imported_unseen(visitor, bank):
    author = visitor("author").upload("items", table(SUM | {"key": "F"}))
    author.set("A", within="row 2").press("Apply")
    seen = author.page.xpath("//input[@name='outline']/@value")
    other = visitor().open(author.url).set("A", False, "row 2").set("C", within="row 2")
    other.press("Apply")
    assert "something else" in author.send(author.url, {"confirm": "", "outline": seen}).text
    assert not bank.items.exists()


def test_the_item_list_exports_what_its_filter_shows(visitor, maths):
    make_items(maths, 2)
    person = visitor("author").open("/banks/main/items/?search=M0021111")
    assert "hold 1 item." in person.follow("Export to PowerPoint").text


def test_a_half_written_drawing_is_made_again(visitor, bank, storage):
    person = visitor().upload("items", faulty_deck())
    [drawn] = storage.glob("pending/*/drawn-*")
    drawn.write_bytes(drawn.read_bytes()[:100])
    person.press("Apply").set("Leave out whatever").press("Import")
    assert latest_versions(bank).get().content.slides
