"""Signs that an author typed at the right option are removed, or a person must look."""

import pytest

from itembank.imports.decks import package
from itembank.imports.decks.reading import Reader
from tests.imports.decks.builder import COLOURS, IDS, Deck, bold, column, run

REMOVED = [
    *("{} (x)", "{} (X)", "{} [x]", "{} [ X ]", "(x) {}", "[x] {}", "[X]{}", "{}\tX", "x\t{}"),
    *("{} (*)", "(*) {}", "{}**", "**{}**", "{} ∗", "{} ☆", "[*] {}", "{} (×)"),
    *("{} (✓)", "[✓] {}", "{} ✔️", "{} ✓✓", "{} √", "{} (√)", "☒ {}", "✅{}"),
    *("{} (correct answer)", "(correct) {}", "{} [answer]", "{} <<< correct", "{} → correct"),
]
DOUBTED = [
    *("{} ◄", "→ {}", "{} 👍", "{} <--", "{} !!", "{} #", "{} +", "= {}", "{} x", "{}(x)"),
    *("{} (+)", "{} (true)", "{} (ok)", "{} CORRECT", "{} ✓ because of scattering"),
    *("{} (correct, since short waves scatter)", "{} – Correct! Well done", "{}* at noon"),
]


def marked(form, at=2, texts=COLOURS):
    return [form.format(text) if index == at else text for index, text in enumerate(texts)]


def with_squares(deck, lines, key=2):
    deck.item(key, lines, id=None)


def with_letters(deck, lines, key=2):
    lettered = [f"{letter}) {line}" for letter, line in zip("ABCD", lines, strict=True)]
    notes = "" if key is None else f"Key: {'ABCD'[key]}"
    deck.question(id=None, notes=notes).text(lettered, 40, 185)


@pytest.mark.parametrize("layout", [with_squares, with_letters])
def test_a_mark_leaves_the_content_and_the_picture(layout):
    deck = Deck()
    for form in ("{}", *REMOVED):
        layout(deck, marked(form))
    parsed = deck.read(pictures=True)
    assert parsed.problems == []
    plain, *others = parsed.items
    shown = zip(REMOVED, others, strict=True)
    assert [form for form, item in shown if item.held or item.content != plain.content] == []


def test_a_mark_is_no_key_and_is_gone_before_a_key_file_gives_one():
    deck = Deck()
    for form in REMOVED:
        with_letters(deck, marked(form), None)
    found = [(item.content.options, item.held.kind) for item in deck.read().items]
    assert found == [(COLOURS, "no_key")] * len(REMOVED)


@pytest.mark.parametrize("joint", [list, "\n".join])
def test_a_mark_may_stand_at_the_letter(joint):
    forms = ["{}) ", "(x) {}) ", "[x] {}) ", "x {}) ", "* {}) ", "✓{}) ", "{}*) ", "(*) {}) "]
    deck = Deck()
    for form in forms:
        lines = ["A) red", "B) green", "C) blue", form.format("D") + "grey"]
        deck.question(id=None, notes="Key: D").text(joint(lines), 40, 185)
    items = deck.read(pictures=True).items
    assert [item.held for item in items] == [None] * len(forms)
    assert len({(item.content.html, item.pictures) for item in items}) == 1


@pytest.mark.parametrize("boxes", [("( )", "(x)"), ("[ ]", "[x]"), ("☐", "☒"), ("( )", "(•)")])
def test_typed_boxes_go_from_every_option(boxes):
    deck = Deck()
    with_squares(deck, [f"{boxes[index == 2]} {text}" for index, text in enumerate(COLOURS)])
    assert deck.only().content.options == COLOURS


def test_a_tick_in_wingdings_2_is_a_mark():
    deck = Deck()
    tick = run("P", children='<a:latin typeface="Wingdings 2"/>')
    with_squares(deck, marked(run("{} ") + tick))
    assert deck.only().content.options == COLOURS


def test_the_mark_is_erased_and_not_its_like_within_the_option():
    deck = Deck()
    for form in ("{}", "*{}"):
        with_squares(deck, marked(form, texts=["2*2", "2*4", "2*3", "2*5"]))
    one, other = deck.read(pictures=True).items
    assert one.content == other.content


@pytest.mark.parametrize("layout", [with_squares, with_letters])
def test_what_may_be_a_mark_holds_the_item_and_stays(layout):
    deck = Deck()
    for form in DOUBTED:
        layout(deck, marked(form))
    items = zip(DOUBTED, deck.read().items, strict=True)
    assert [form for form, item in items if not item.held or item.content.options == COLOURS] == []


def test_what_may_be_a_mark_is_not_left_for_a_key_file_to_mend():
    deck = Deck()
    with_letters(deck, marked("{} ◄"), None)
    assert deck.kinds() == ["unclear_layout"]


def test_a_column_of_ticks_and_crosses_holds_the_item():
    deck = Deck()
    slide = deck.question()
    rows = [["", text, "✗✓"[index == 2]] for index, text in enumerate(COLOURS)]
    slide.table(rows, 42, 182, [36, 300, 60], 40)
    slide.squares(column(4, top=202), 2)
    assert deck.kinds() == ["unclear_layout"]


@pytest.mark.parametrize("form", ["{} (x)", "[x] {}", "{} (✓)"])
@pytest.mark.parametrize("layout", [with_squares, with_letters])
def test_a_mark_at_another_option_than_the_key_holds_the_item(layout, form):
    deck = Deck()
    layout(deck, marked(form, at=0))
    assert deck.kinds() == ["no_key"]


def test_signs_that_belong_to_the_options_stay():
    lists = [
        ("2y", "g (y)", "f (x)", "3"),
        ("x + 1", "2x", "sin (x)", "x"),
        ("depth (z)", "height (y)", "width (x)", "time"),
        ("a[i]", "a[0]", "a[x]", "a"),
        ("1", "2", "√2", "3"),
        ("1 to 5", "5 to 10", "> 10", "0"),
        ("solve for y", "add 3", "solve for x", "halve it"),
        ("12", "-3", "5!", "0"),
        ("Java", "Go", "C++", "Rust"),
        ("5 kg", "5 m", "5 °C", "5 s"),
        ("↑", "↓", "→", "←"),
        ("H2", "O2", "A → B", "N2"),
        ("Only A", "Only B", "Both are correct", "Neither"),
    ]
    deck = Deck()
    for options in lists:
        with_squares(deck, options)
    found = [(item.content.options, item.held) for item in deck.read().items]
    assert found == [(tuple(o.replace(">", "&gt;") for o in one), None) for one in lists]


def test_a_wholly_bold_key_is_levelled_though_another_option_has_a_bold_word():
    deck = Deck()
    with_squares(deck, [bold("not") + run(" red"), "green", bold("blue"), "grey"])
    assert deck.only().content.options[2] == "blue"


def test_a_glowing_key_is_levelled_for_renderers_that_draw_a_glow():
    glow = '<a:effectLst><a:glow rad="90000"><a:srgbClr val="00FF00"/></a:glow></a:effectLst>'
    edge = '<a:ln w="9000"><a:solidFill><a:srgbClr val="00FF00"/></a:solidFill></a:ln>'
    deck = Deck()
    with_squares(deck, marked(run("{}", children=edge + glow)))
    (draft,) = Reader(package.Deck("deck.pptx", deck.data), IDS).drafts(lambda share: None)
    assert draft.slides[0].part.xml.xpath("//*[local-name()='rPr']/*") == []


@pytest.mark.parametrize(
    "options", [["Hamlet", "“Hamlet”", run("Hamlet", 'i="1"')], ["B", "A", "A*"]]
)
def test_options_that_differ_only_in_what_would_be_removed_are_a_problem(options):
    deck = Deck()
    with_squares(deck, options)
    assert deck.kinds() == ["unclear_layout"]
