"""Titles, IDs, and which slides make an item."""

import pytest

from itembank.banks.ids import IdPattern
from tests.imports.decks.builder import COLOURS, Deck, png, run


@pytest.mark.parametrize(
    "title",
    ["Sky M0011121", "M0011121 – Sky", "Sky (M0011121)", "Sky\vM0011121", "Sky | ID: M0011121"],
)
def test_the_id_may_stand_in_the_title(title):
    deck = Deck()
    deck.item(title=title, id=None)
    item = deck.only()
    assert (item.id, item.title) == ("M0011121", "Sky")


def test_the_id_may_stand_at_the_foot_of_the_slide():
    deck = Deck()
    deck.item(id=None).text("ID: M0011121", 760, 500, 180)
    item = deck.only()
    assert (item.id, "M001" in item.content.text) == ("M0011121", False)


def test_ids_follow_the_banks_pattern():
    deck = Deck()
    deck.item(id="MA-0042.3")
    assert deck.only(ids=IdPattern("{domain}-{number:04}.{version}")).id == "MA-0042.3"


@pytest.mark.parametrize(
    "id_", ["M001", "M001112", "M00111211", "MO011121x", "m0011121", "M 0011121", "0011121"]
)
def test_a_mistyped_id_is_named(id_):
    deck = Deck()
    deck.item(id=id_)
    assert [(p.kind, p.id) for p in deck.read().problems] == [("malformed_id", id_)]


def test_numbers_in_titles_and_options_are_no_ids():
    deck = Deck()
    deck.item(title="C6H12O6 in 2024", id=None, options=("A1234567", "B7654321"), key=0)
    item = deck.only()
    assert (item.id, item.title, item.content.options[0]) == (None, "C6H12O6 in 2024", "A1234567")


def test_a_large_text_box_serves_as_the_title():
    deck = Deck()
    deck.item(layout=6, id=None).text(run("Sky").replace("1800", "3200"), 40, 20)
    assert deck.only().title == "Sky"


def test_of_two_items_with_one_id_the_first_stays_good():
    deck = Deck()
    deck.item()
    deck.item(key=1)
    parsed = deck.read()
    assert [item.slides for item in parsed.items] == [(1,)]
    assert [(p.place.slide, p.kind) for p in parsed.problems] == [(2, "duplicate_id")]


@pytest.mark.parametrize(
    "ids", [("M0011121", "M0011121"), ("M0011121", None), (None, "M0011121"), (None, None)]
)
def test_an_item_runs_over_slides_with_its_id_or_title(ids):
    deck = Deck()
    deck.slide(id=ids[0]).text(["Two rules hold:", "a) It is noon.", "b) It is dry."], 40, 100)
    deck.slide().page.element.set("show", "0")
    deck.item(id=ids[1])
    item = deck.only()
    assert (item.slides, len(item.content.pages)) == ((1, 3), 2)


def test_a_slide_after_the_answers_holds_the_whole_item():
    deck = Deck()
    deck.item()
    deck.slide().text("The sky is blue because of scattering.", 40, 100)
    assert deck.kinds() == ["unclear_layout"] * 2


def test_a_question_without_a_key_does_not_vanish_into_the_next_of_the_same_title():
    deck = Deck()
    lines = [f"{letter}) {text}" for letter, text in zip("ABCD", COLOURS, strict=True)]
    deck.slide("Quiz", None).text(["Grass is", *lines], 40, 100)
    deck.slide("Quiz", None, "Answer: C").text(["The sky is", *lines], 40, 100)
    assert [(item.slides, bool(item.held)) for item in deck.read().items] == [
        ((1,), True),
        ((2,), False),
    ]


def test_covers_sections_and_hidden_slides_are_skipped():
    deck = Deck()
    deck.slide("Booklet 2027001", None, layout=0).picture(png("red"), 300, 200, 300, 300)
    deck.slide("Part one", None, layout=2).box(120)
    deck.slide("Part two", None).text("No calculators", 40, 200)
    deck.item().page.element.set("show", "false")
    parsed = deck.read()
    assert [skipped.reason for skipped in parsed.skipped] == [
        "cover",
        "section",
        "section",
        "hidden",
    ]
    assert (parsed.items, parsed.problems) == ([], [])


@pytest.mark.parametrize("text", ["Why is the sky blue?", "A long passage to read. " * 8])
def test_a_slide_with_something_to_read_is_never_skipped(text):
    deck = Deck()
    deck.slide("Booklet", None, layout=0)
    deck.slide("Reading", None).text(text, 40, 100)
    assert deck.kinds() == ["no_answer_area"]


def test_only_the_edited_item_gets_a_new_digest():
    def digests(key):
        deck = Deck()
        deck.item()
        deck.item(key, id="M0021121")
        return [item.digest for item in deck.read().items]

    assert [old == new for old, new in zip(digests(1), digests(2), strict=True)] == [True, False]


def test_an_edited_drawing_changes_the_digest():
    def digest(**changes):
        deck = Deck()
        deck.item().shape(
            **{"x": 600, "y": 150, "width": 200, "height": 99, "kind": "OVAL"} | changes
        )
        return deck.only().digest

    assert len({digest(), digest(width=99), digest(colour="00FF00"), digest(kind="DIAMOND")}) == 4


def test_the_digest_does_not_depend_on_the_renderer(renderer):
    deck = Deck()
    deck.item().shape(600, 150, 200, 100, kind="OVAL")
    assert deck.only(pictures=True).digest == deck.only().digest
