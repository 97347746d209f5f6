import io

import pytest
from pptx import Presentation

from itembank.errors import Refusal
from itembank.imports.decks import read_deck
from itembank.imports.examples import example
from itembank.imports.items import apply
from itembank.imports.items.plan import make_plan
from itembank.items.lookup import find_version, latest_versions
from itembank.items.models import Item
from itembank.parameters.history import current_records
from tests.builders import make_items
from tests.imports.items.importing import CLASSIFIED, RASCH, counts, problem_of, run, table

APPROVED = {"status": "approved"} | RASCH


@pytest.fixture(autouse=True)
def without_slide_pictures(monkeypatch, request):
    """Drawing them takes seconds, and one test is enough for that."""
    if "drawn" not in request.node.name:
        monkeypatch.setattr("itembank.imports.decks.read_deck", lambda *a: read_deck(*a[:4], False))


def deck(*slides):
    """Each slide is a title, a question and its notes."""
    slideshow = Presentation()
    for title, question, notes in slides:
        slide = slideshow.slides.add_slide(slideshow.slide_layouts[1])
        slide.shapes.title.text = title
        slide.placeholders[1].text = f"{question}\nA) three\nB) four\nC) five"
        slide.notes_slide.notes_text_frame.text = notes
    buffer = io.BytesIO()
    slideshow.save(buffer)
    return "deck.pptx", buffer.getvalue()


FIRST = ("M0011111 A sum", "What is 2 + 2?", "Answer: B")
SECOND = ("M0021111 Another", "What is 2 + 3?", "Answer: C")
UNKEYED = (*SECOND[:2], "")


def keys(bank):
    return [version.content.response.key_text for version in latest_versions(bank)]


def test_the_same_deck_adds_nothing_and_a_changed_slide_one_draft(bank):
    assert counts(run(bank, deck(FIRST, SECOND))) == (2, 0, 0)
    run(bank, table({"id": "M0011111"} | APPROVED, {"id": "M0021111"} | APPROVED))
    assert counts(run(bank, deck(FIRST, SECOND))) == (0, 0, 2)
    assert counts(run(bank, deck(FIRST, (SECOND[0], "What is 3 + 2?", SECOND[2])))) == (0, 1, 1)
    states = [(version.structured_id, version.status) for version in latest_versions(bank)]
    assert states == [("M0011111", "approved"), ("M0021112", "draft")]


def test_a_key_file_gives_keys_approval_and_parameters_in_one_import(bank):
    files = deck(FIRST, UNKEYED), table({"id": "M0021111", "key": "a; c"} | APPROVED)
    assert problem_of(bank, files[0])["kind"] == "no_key"
    assert counts(run(bank, *files, key_file=True)) == (2, 0, 0)
    assert counts(run(bank, *files, key_file=True)) == (0, 0, 2)
    version = find_version(bank, "M0021111")
    assert (keys(bank), version.status) == (["B", "A,C"], "approved")
    assert current_records([version])[version.pk].origin == "Imported from items.csv"


def test_a_key_given_by_hand_is_remembered_until_the_slide_changes(bank):
    run(bank, deck(UNKEYED), keys=[{"at": {"slide": 1}, "key": "C"}])
    assert (counts(run(bank, deck(UNKEYED))), keys(bank)) == ((0, 0, 1), ["C"])
    assert problem_of(bank, deck((UNKEYED[0], "What is 1 + 2?", "")))["kind"] == "no_key"
    run(bank, deck((*UNKEYED[:2], "Answer: A")))
    assert keys(bank) == ["A"]


def test_the_notes_classify_an_item_unless_a_person_says_otherwise(bank):
    notes = "Key: B\nDomain: Mathematics\nSubdomain: Space and Shape\nDemand: 2"
    file = deck(("One", "Which?", notes), ("Two", "Which?", notes.replace("Space", "Spice")))
    assert problem_of(bank, file)["kind"] == "classification"
    result = run(bank, file, classes=[{"at": {"slide": 2}} | CLASSIFIED])
    assert [item["id"] for item in result["items"]] == ["M0011321", "M0021111"]


def test_the_template_imports_as_it_is(bank):
    assert counts(run(bank, ("template.pptx", example(bank, "template.pptx")))) == (5, 0, 0)


def test_a_change_to_the_bank_after_the_plan_makes_a_new_plan(maths, monkeypatch):
    def plan_and_interfere(*arguments):
        plan = make_plan(*arguments)
        if not Item.objects.exists():
            make_items(maths)
        return plan

    monkeypatch.setattr("itembank.imports.items.make_plan", plan_and_interfere)
    result = run(maths.bank, deck(("A sum", *FIRST[1:])), **CLASSIFIED)
    assert result["items"][0]["id"] == "M0021111"


def test_a_changed_key_file_changes_the_draft(bank):
    for key in "AC":
        run(bank, deck(UNKEYED), table({"id": "M0021111", "key": key}), key_file=True)
        assert keys(bank) == [key]


def test_a_key_file_joins_a_deck_without_ids_by_slide(bank):
    file = deck(("A sum", *FIRST[1:]), ("Another", *UNKEYED[1:]))
    run(bank, file, table({"slide": 2, "key": "five"}), key_file=True, **CLASSIFIED)
    assert keys(bank) == ["B", "C"]


@pytest.mark.parametrize(
    ("row", "kind"),
    [
        ({"id": "M0011111", "key": "C"}, "key_conflict"),
        ({"id": "M0091111", "key": "C"}, "unknown_id"),
        ({"item": "1", "key": "B"}, "unknown_id"),
    ],
)
def test_a_key_file_that_does_not_fit_the_deck_is_a_problem(bank, row, kind):
    assert problem_of(bank, deck(FIRST), table(row), key_file=True)["kind"] == kind


def test_an_item_waits_for_its_faulty_row_in_the_key_file(bank):
    files = deck(FIRST, SECOND), table({"id": "M0011111", "status": "fine"})
    result = run(bank, *files, key_file=True, skip_faulty=True)
    assert (keys(bank), result["skipped"][0]["slide"]) == (["C"], 1)


def test_a_broken_deck_is_refused_by_name(bank):
    name, data = deck(FIRST)
    assert name in problem_of(bank, (name, data[:2000]))["message"]


def test_a_failure_at_the_end_leaves_no_drawn_picture(bank, storage, monkeypatch):
    def fail(_changes):
        assert bank.media.exists()
        raise Refusal("The disk is full.")

    monkeypatch.setattr(apply, "_remember", fail)
    with pytest.raises(Refusal, match="disk"):
        run(bank, deck(FIRST))
    assert not Item.objects.exists()
    assert not list(storage.glob("media/*/*"))
