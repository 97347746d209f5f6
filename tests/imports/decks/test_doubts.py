"""Slides from which a hasty reader would take a wrong key, show the key or lose something."""

import pytest
from pptx.dml.color import RGBColor

from tests.imports.decks.builder import COLOURS, LIGHT, Deck, bold, column, opened, png, run
from tests.imports.decks.layouts import GRID
from tests.imports.decks.test_content import half_red, has_red
from tests.imports.decks.test_keys import LETTERED, plain_deck, written


@pytest.mark.parametrize(
    ("notes", "last", "key"),
    [
        ("Answer: D) A and B", "A and B", [3]),
        ("Answer: D (A and B)", "A and B", [3]),
        ("Answer: D. C. elegans", "C. elegans", [3]),
        ("Answers: A\nC", "grey", [0, 2]),
        ("Correct answers: A) red\nC) blue", "grey", [0, 2]),
        ("Answer: B\nA) is too warm\nC) is too cold", "grey", [1]),
    ],
)
def test_letters_in_an_options_text_or_an_explanation_are_no_keys(notes, last, key):
    assert plain_deck(notes, [*LETTERED[:3], f"D) {last}"]).only().content.response.key_list == key


@pytest.mark.parametrize(
    "notes",
    [
        "Answer: D) A and B",
        "Answer: D (A and B)",
        "Answer: A and B",
        "Answer: D. C. elegans is it",
        "Solution:\nA) wrong, too warm\nB) right\nC) wrong, too cold",
        "Answers:\na) 4\nb) 6",
        "Answer: C, A, D, B",
        "Answer: A, B, A",
        "Answer: a (light) blue",
        "Answer: B) blue, since short waves scatter",
        "Answer: B\nAlso accept: C",
    ],
)
def test_notes_that_may_mean_something_else_hold_the_item(notes):
    assert plain_deck(notes, [*LETTERED[:3], "D) Both A and B"]).kinds() == ["no_key"]


def test_a_key_that_is_struck_out_does_not_count():
    deck = plain_deck("Answer: ")
    line = deck.file.slides[0].notes_slide.notes_text_frame.paragraphs[0]
    struck, line.add_run().text = line.add_run(), " C"
    struck.text = "B"
    struck.font._element.set("strike", "sngStrike")
    assert deck.only().content.response.key_list == [2]


@pytest.mark.parametrize(("key", "is_held"), [(2, True), ((0, 2), False), ((0, 1, 2), True)])
def test_the_key_has_as_many_options_as_the_slide_asks_for(key, is_held):
    deck = Deck()
    slide = deck.slide()
    slide.text([bold("Which are colours of the sky?"), "Select two answers."], 40, 90)
    slide.options(COLOURS, key)
    assert bool(deck.read().items[0].held) == is_held


@pytest.mark.parametrize(
    "key",
    [
        "3 × 4 = 12",
        "12. The sides are 3 cm each",
        "12 - four sides of 3",
        "12 because it has four sides",
        "12 ± 0.5",
        "between 11 and 13",
        "blue / azure",
        "12\nAlso accept: twelve",
        "First find the length of one side and then multiply it by the number of sides",
    ],
)
def test_a_worked_solution_or_a_range_is_no_typed_answer(key):
    assert written(f"Solution: {key}")[0].kinds() == ["no_key"]


@pytest.mark.parametrize("key", ["x = 4", "3/4", "km/h", "St. Louis", "-3", "Jean-Paul Sartre"])
def test_a_typed_answer_may_hold_signs(key):
    assert written(f"Key: {key}")[0].only().content.response.accepted == (key,)


@pytest.mark.parametrize(
    ("notes", "lines"),
    [
        ("Answer: iii", ["i) red", "ii) green", "iii) blue"]),
        ("Answer: Б", ["А) red", "Б) blue"]),
        ("Answer: Blue.", COLOURS),
        ("Answer: blue", ["[ ] red", "[x] blue"]),
        ("Answer: option 3", COLOURS),
        ("Answer: True", ["True", "False", "Not given"]),
    ],
)
def test_options_that_were_not_recognised_are_not_bent_into_another_format(notes, lines):
    assert plain_deck(notes, lines).kinds() == ["no_answer_area"]


def test_a_bold_first_option_is_not_taken_for_the_question():
    deck = Deck()
    slide = deck.question()
    slide.text([bold("red"), "green", "blue", "grey, or on some days", "almost white"], 75, 185)
    slide.squares(column(4, 21.6), 0)
    assert deck.kinds() == ["unclear_layout"]


def statements(rows, *, headings=("true", "false"), keys=(0, 1, 0), notes=""):
    deck = Deck()
    slide = deck.question(notes=notes)
    for index, heading in enumerate(headings):
        slide.text(heading, 470 + 120 * index, 180, 70)
    for index, (row, key) in enumerate(zip(rows, keys, strict=True)):
        slide.text(row, 40, 220 + 40 * index)
        slide.squares([(495, 235 + 40 * index), (615, 235 + 40 * index)], key)
    return deck, slide


ROWS = ("Snow is white", "Coal is red", "Grass is green")


@pytest.mark.parametrize("mark", [bold, lambda text: f"{text} *", lambda text: f"{text} (x)"])
def test_the_true_rows_of_a_matrix_lose_their_marks(mark):
    deck, _slide = statements([mark(ROWS[0]), ROWS[1], mark(ROWS[2])])
    assert deck.only().content.rows == ROWS


def test_a_row_keeps_its_stressed_word():
    deck, _slide = statements([ROWS[0], run("Coal is ") + bold("not") + run(" black"), ROWS[2]])
    assert deck.only().content.rows[1] == "Coal is <b>not</b> black"


@pytest.mark.parametrize("form", ["{} ({})", "{} – {}", "{} [{:.1}]"])
def test_rows_that_end_in_their_column_are_a_problem(form):
    rows = map(form.format, ROWS, ("True", "False", "True"))
    assert statements(rows)[0].kinds() == ["unclear_layout"]


@pytest.mark.parametrize("signs", ["✓ ✓", "TFT"])
def test_signs_after_the_rows_are_a_problem(signs):
    deck, slide = statements(ROWS)
    for index, sign in enumerate(signs):
        slide.text(sign, 700, 220 + 40 * index, 40)
    assert deck.kinds() == ["unclear_layout"]


@pytest.mark.parametrize(
    ("headings", "notes"),
    [(("base", "acid"), "Key: A, B, A"), (("yes", "no"), "Answers:\na) no\nb) yes")],
)
def test_letters_that_may_not_count_the_columns_hold_a_matrix(headings, notes):
    count = 3 if "," in notes else 2
    deck, _slide = statements(ROWS[:count], headings=headings, keys=[None] * count, notes=notes)
    assert deck.kinds() == ["no_key"]


@pytest.mark.parametrize(
    ("notes", "lines"),
    [
        ("Key: C", ["Which colour is the sky? ( C )", *LETTERED]),
        ("Key: C", ["Which colour is the sky? [blue]", *LETTERED]),
        ("Key: 12", ["What is 3 × 4? (12)"]),
        ("Key: 12", ["What is 3 × 4? 12"]),
        ("Key: True", ["Snow is white. (True)"]),
        ("Key: False", ["Coal is red. FALSE"]),
    ],
)
def test_a_key_after_the_question_is_a_problem(notes, lines):
    deck = Deck()
    deck.slide(notes=notes).text(lines, 40, 100)
    assert deck.kinds() == ["unclear_layout"]


def test_a_ring_around_true_is_a_problem():
    deck = Deck()
    slide = deck.question(notes="Key: True")
    slide.text("True", 100, 250, 80)
    slide.text("False", 300, 250, 80)
    slide.shape(90, 240, 80, 50, None, "OVAL")
    assert deck.kinds() == ["unclear_layout"]


def test_tiles_for_true_and_false_are_no_picture():
    deck = Deck()
    slide = deck.question(notes="Key: True")
    slide.shape(100, 250, 200, 100, "00B050", text="True")
    slide.shape(320, 250, 200, 100, text="False")
    assert deck.only().content.media == set()


def test_a_table_of_true_and_false_is_no_content():
    deck = Deck()
    deck.question(notes="Key: True").table([["True", "False"]], 40, 200, [100, 100])
    assert "True" not in deck.only().content.text


def in_a_row(deck):
    slide = deck.question()
    slide.squares([(110 + 200 * index, 340) for index in range(4)], 2)
    for index, colour in enumerate(COLOURS):
        slide.picture(png(colour), 60 + 200 * index, 220)
    return slide


@pytest.mark.parametrize(
    "add",
    [
        lambda slide: slide.text("✓", 495, 360, 40),
        lambda slide: slide.shape(495, 365, 30, 50, kind="UP_ARROW"),
        lambda slide: slide.shape(495, 175, 30, 30, kind="STAR_5_POINT"),
    ],
)
def test_a_sign_above_or_below_the_right_picture_is_a_problem(add):
    deck = Deck()
    add(in_a_row(deck))
    assert deck.kinds() == ["unclear_layout"]


@pytest.mark.parametrize(("text", "x"), [("KEY", 160), ("short waves scatter most", 480)])
def test_words_beside_the_right_option_alone_hold_the_item(text, x):
    deck = Deck()
    deck.item().text(text, x, 265, 300)
    assert deck.kinds() == ["no_key"]


def test_a_shape_that_goes_from_beside_the_key_is_named():
    deck = Deck()
    deck.item().shape(300, 265, 30, 30, kind="STAR_5_POINT")
    assert "shape" in deck.read().notes[0]


def test_a_frame_around_a_lettered_option_in_its_own_box_goes():
    deck = Deck()
    slide = deck.question(notes="Key: D")
    for index, line in enumerate(LETTERED):
        slide.text(line, 40, 185 + 50 * index)
    slide.shape(30, 330, 130, 40, None, "OVAL")
    content = deck.only().content
    assert (content.options, content.media) == (COLOURS, set())


def test_a_shaded_cell_beside_a_lettered_option_is_in_no_picture():
    deck = Deck()
    for key in (0, 2):
        slide = deck.question(id=None, notes=f"Key: {'ABCD'[key]}")
        rows = [(letter, text, "") for letter, text in zip("ABCD", COLOURS, strict=True)]
        fill = slide.table(rows, 40, 180, (40, 300, 40)).cell(key, 2).fill
        fill.solid()
        fill.fore_color.rgb = RGBColor(0, 200, 0)
    one, other = deck.read(pictures=True).items
    assert one.content.slides == other.content.slides


def outlined(*colours):
    deck = Deck()
    slide = deck.question()
    for index, colour in enumerate(colours):
        line = slide.shape(60 + 200 * index, 200, 100, 60, None, "OVAL").line
        line.color.rgb, line.width = RGBColor.from_string(colour), 80000
    slide.squares([(110 + 200 * index, 290) for index in range(len(colours))], 1)
    return deck


def test_drawn_options_keep_their_own_outlines():
    item = outlined("0000FF", "FF0000", "00FF00").only(pictures=True)
    assert [has_red(picture) for picture in item.pictures[:3]] == [False, True, False]


def test_a_drawn_key_that_alone_looks_different_holds_the_item():
    assert outlined("0000FF", "FF0000", "0000FF").kinds() == ["no_key"]


@pytest.mark.parametrize(
    "cover",
    [
        lambda slide: slide.box(210, 695, 145, 110),
        lambda slide: slide.shape(695, 145, 110, 210, "FFFFFF", text="What is this part?"),
        lambda slide: slide.shape(695, 145, 265, 395, "FFFFFF"),
    ],
)
def test_what_a_box_or_panel_covers_of_a_picture_is_not_stored(cover):
    deck = Deck()
    slide = deck.question(notes="Key: red\nFormat: short_answer")
    slide.picture(png(half_red()), 600, 150, 200, 200)
    cover(slide)
    pictures = deck.only(pictures=True).pictures
    assert [has_red(picture) for picture in pictures] == [False, False]
    assert opened(pictures[0]).getpixel((100, 200)) == (0, 0, 255)


def under_a_box_in_a_table(slide):
    slide.table([("sky", "blue"), ("grass", "green")], 40, 200, (150, 150))
    slide.box(36, 190, 200, 150)


def under_a_box_in_a_sentence(slide):
    slide.text("The sky is blue on a clear day.", 40, 200)
    slide.box(30, 135, 200, 50)


def under_a_picture(slide):
    slide.text("It is blue", 620, 220, 100)
    slide.picture(png("grey"), 600, 200, 200, 100)


def under_a_panel_in_a_longer_text(slide):
    slide.text(["Look up on a clear day.", "", "It is blue."], 40, 300)
    slide.shape(35, 340, 300, 40)


def in_white_on_white(slide):
    white = '<a:solidFill><a:schemeClr val="bg1"/></a:solidFill>'
    slide.text(run("It is blue at noon.", children=white), 40, 300)


@pytest.mark.parametrize(
    "hide",
    [
        *(under_a_box_in_a_table, under_a_box_in_a_sentence, under_a_picture),
        *(under_a_panel_in_a_longer_text, in_white_on_white),
    ],
)
def test_text_that_the_slide_hides_is_not_brought_to_light(hide):
    deck = Deck()
    hide(deck.question(notes="Key: blue"))
    assert deck.kinds() == ["unclear_layout"]


def test_white_text_on_a_panel_or_the_layouts_band_is_content():
    deck = Deck()
    slide = deck.item()
    white = '<a:solidFill><a:srgbClr val="FFFFFF"/></a:solidFill>'
    slide.page.slide_layout.shapes._spTree.append(slide.shape(0, 480, 960, 60).element)
    slide.shape(590, 90, 320, 50)
    for y in (100, 490):
        slide.text(run("It is noon, and there are no clouds.", children=white), 600, y, 305)
    assert deck.only().content.text.count("noon") == 2


@pytest.mark.parametrize(
    ("said", "kept"), [("A blue sky over a field", False), ("Red, green and blue bars", True)]
)
def test_a_description_that_names_only_the_key_is_dropped_and_named(said, kept):
    deck = Deck()
    deck.item().picture(png("red"), 600, 150).element.find("*/{*}cNvPr").set("descr", said)
    parsed = deck.read()
    assert (said in parsed.items[0].content.pages[0], not parsed.notes) == (kept, kept)


def test_a_title_that_is_a_sentence_is_part_of_the_item():
    deck = Deck()
    deck.item(title="It is noon on a clear day.")
    assert deck.only().content.pages == ("<p>It is noon on a clear day.</p>",)


@pytest.mark.parametrize(
    ("notes", "lines"),
    [
        ("Key: C", ["A) Which colour is the sky?", "B) red", "C) green", "D) blue"]),
        ("Key: A", [*LETTERED, "none of these"]),
        ("Key: a", ["(a) only A", "(b) only B", "A. Snow is white", "B. Coal is red"]),
        ("Key: 2", ["1. Take 5.", "2. Add 3.", "3. Halve it twice.", "What do you get?"]),
        ("Key: 2", ["How long is it?", "1) 2 cm", "2) 3 cm", "3) 4 cm"]),
        ("Key: B (?)", LETTERED),
        ("Key: B. is wrong", LETTERED),
    ],
)
def test_a_list_that_may_not_be_the_options_gives_no_item(notes, lines):
    deck = Deck()
    deck.slide(notes=notes).text(lines, 40, 100)
    assert len(deck.kinds()) == 1


@pytest.mark.parametrize(
    ("notes", "lines"),
    [
        ("Key: C", ["E. coli has which colour?", *LETTERED]),
        ("Key: C", ["A. Lincoln liked one colour best. Which?", *LETTERED]),
        ("Key: C", [*LETTERED, "(2 points)"]),
        ("Key: C", [*LETTERED, "Tick all that fit."]),
        ("Key: C", [line.replace(") ", ".") for line in LETTERED]),
        ("Key: C", [f"Option {line.replace(')', ':')}" for line in LETTERED]),
        ("C is correct.", LETTERED),
        ("Key: 3", ["a) noon", "b) dry", *(f"{n}) {c}" for n, c in enumerate(COLOURS, 1))]),
    ],
)
def test_the_options_are_found_among_other_lines(notes, lines):
    deck = Deck()
    deck.slide(notes=notes).text(lines, 40, 100)
    content = deck.only().content
    assert (content.options, content.response.key) == (COLOURS, 2)


@pytest.mark.parametrize("key", ["green, since it is wet", "A/B", "E", "B or C"])
def test_unclear_notes_that_lean_away_from_the_dark_square_hold_the_item(key):
    deck = Deck()
    deck.item(2, notes=f"Answer: {key}")
    assert deck.kinds() == ["no_key"]


def test_a_cross_in_a_light_square_holds_the_item():
    deck = Deck()
    deck.item(2).shape(52, 192, 16, 16, LIGHT, text="x")
    assert deck.kinds() == ["no_key"]


def test_options_follow_the_letters_in_their_squares():
    deck = Deck()
    slide = deck.question(notes="Key: C")
    for index, (x, y) in zip((0, 2, 1, 3), GRID, strict=True):
        slide.shape(x - 10, y - 10, 20, 20, LIGHT, text="ABCD"[index])
        slide.text(COLOURS[index], x + 15, y - 15, 200)
    content = deck.only().content
    assert (content.options, content.response.key) == (COLOURS, 2)


@pytest.mark.parametrize("key", ["TBD", "?", "will vary", "see next slide", "3; 4"])
def test_a_remark_is_no_typed_answer(key):
    assert written(f"Answer: {key}")[0].kinds() == ["no_key"]


@pytest.mark.parametrize("key", ["blue.", "“blue”"])
def test_a_typed_answer_needs_neither_quotes_nor_full_stop(key):
    assert written(f"Answer: {key}")[0].only().content.response.score("blue") == 1


RED = '<a:solidFill><a:srgbClr val="FF0000"/></a:solidFill>'


@pytest.mark.parametrize(
    "add",
    [
        lambda slide: slide.text(["Answer", "C"], 600, 440),
        lambda slide: slide.text(["Answer:", "blue"], 600, 440),
        lambda slide: slide.text("C is correct", 600, 440),
        lambda slide: slide.shape(700, 400, 200, 90, kind="CLOUD_CALLOUT", text="Blue!"),
        lambda slide: slide.text("It is __C__ at noon.", 40, 145),
        lambda slide: slide.text("( C ) 1. Look up.", 40, 145),
        lambda slide: slide.text(run("At noon it is ") + run("blue", children=RED), 40, 145),
    ],
)
def test_a_key_in_a_corner_or_in_the_gap_is_a_problem(add):
    deck = Deck()
    add(deck.item())
    assert deck.kinds() == ["unclear_layout"]


def test_a_typed_answer_that_is_shown_with_its_unit_is_a_problem():
    deck, slide = written("Key: 12\nUnit: cm")
    slide.text("12 cm", 40, 400)
    assert deck.kinds() == ["unclear_layout"]


@pytest.mark.parametrize("key", [0, 1])
def test_a_line_far_from_the_options_is_part_of_the_item(key):
    deck = Deck()
    deck.item(key).line(500, 240, 800, 240)
    assert len(deck.only().content.media) == 1


@pytest.mark.parametrize("text", ["Explanation: short waves scatter.", "C) blue"])
def test_an_explanation_is_no_page_of_the_next_question(text):
    deck = Deck()
    deck.item(id=None)
    deck.slide(id=None).text(text, 40, 100)
    deck.item(id=None)
    assert [item.slides for item in deck.read().items] == [(1,), (3,)]


def test_a_letter_in_a_corner_is_not_left_for_a_key_file_to_confirm():
    deck = Deck()
    deck.item(None).text("C", 900, 500, 40)
    assert deck.kinds() == ["unclear_layout"]
