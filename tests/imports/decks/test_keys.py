import pytest

from tests.imports.decks.builder import COLOURS, Deck, bold, column, png, recolour, run

LETTERED = [f"{letter}) {text}" for letter, text in zip("ABCD", COLOURS, strict=True)]


def shaded(*colours):
    deck = Deck()
    slide = deck.question()
    slide.text([line for text in COLOURS for line in (text, "")], 75, 185)
    for point, colour in zip(column(4, 43), colours, strict=True):
        recolour(slide.square(*point), colour if "<" in colour else f'<a:srgbClr val="{colour}"/>')
    return deck


def plain_deck(notes, lines=LETTERED):
    deck = Deck()
    deck.slide(id=None, notes=notes).text(["Which colour is the sky?", *lines], 40, 100)
    return deck


@pytest.mark.parametrize(
    "dark",
    [
        "BF0DB1",
        "660066",
        '<a:srgbClr val="F020E0"><a:lumMod val="75000"/></a:srgbClr>',
        '<a:srgbClr val="F020E0"><a:shade val="50000"/></a:srgbClr>',
        '<a:prstClr val="dkMagenta"/>',
        '<a:scrgbClr r="25000" g="0" b="25000"/>',
        '<a:hslClr hue="18000000" sat="100000" lum="25000"/>',
    ],
)
def test_dark_is_judged_within_the_slide(dark):
    assert shaded("F020E0", "F020E0", dark, "FF33CC").only().content.response.key == 2


def test_theme_colours_go_through_the_masters_colour_map():
    darker = '<a:schemeClr val="accent2"><a:lumMod val="50000"/></a:schemeClr>'
    deck = shaded(*['<a:schemeClr val="accent2"/>'] * 3, darker)
    master = deck.file.slide_master
    master.element.find("{*}clrMap").set("accent2", "accent6")
    theme = next(r.target_part for r in master.part.rels.values() if r.reltype.endswith("theme"))
    theme._blob = theme.blob.replace(b"F79646", b"F020E0")
    assert deck.only().content.response.key == 3


@pytest.mark.parametrize(
    "colours",
    [
        ("FF00FF",) * 4,
        ("8B008B",) * 4,
        ("FF33CC", "FF00FF", "FF33CC", "FF33CC"),
        ("FF00FF", "FF99FF", "FF00FF", "FF00FF"),
        ("FF00FF", "E600E6", "FF00FF", "FF00FF"),
        ("FF00FF", "CC00CC", "660066", "FF00FF"),
    ],
)
def test_shades_that_do_not_part_into_light_and_dark_give_no_key(colours):
    assert shaded(*colours).kinds() == ["no_key"]


def test_an_item_without_a_key_keeps_its_content_for_a_key_file():
    (item,) = shaded(*["FF00FF"] * 4).read().items
    assert (item.content.options, item.held.id, item.held.place.slide) == (COLOURS, "M0011121", 1)


def test_notes_that_contradict_the_dark_square_hold_the_item():
    deck = Deck()
    deck.item(2, notes="Answer: B")
    assert deck.kinds() == ["no_key"]


def test_notes_that_only_explain_leave_the_dark_square_in_force():
    deck = Deck()
    deck.item(2, notes="Solution: short waves are scattered most.")
    assert deck.only().content.response.key == 2


@pytest.mark.parametrize(
    ("notes", "key"),
    [
        ("Answer: C", [2]),
        ("Easy.\nLösung: c\nAsk again in May.", [2]),
        ("Correct answer: (C)", [2]),
        ("Key = C.", [2]),
        ("Richtige Antwort:\nC", [2]),
        ("Answer: C) blue", [2]),
        ("Answer: blue", [2]),
        ("Answer: C, because of a scattering effect", [2]),
        ("Answer: C (scattering)", [2]),
        ("Answers: A, C", [0, 2]),
        ("Lösung: C und A", [0, 2]),
        ("Key: AC", [0, 2]),
        ("The correct answer is C.", [2]),
        ("Ans. C", [2]),
        ("Correct answers:\nA) red\nC) blue", [0, 2]),
        ("C", [2]),
    ],
)
def test_lettered_options_take_their_key_from_the_notes(notes, key):
    content = plain_deck(notes).only().content
    assert (content.options, content.response.key_list) == (COLOURS, key)


@pytest.mark.parametrize(
    "notes",
    [
        "",
        "Answer: E",
        "Answer: 2",
        "Answer: A or C",
        "Answer: C) red",
        "Answer: C, but B is fine too",
        "Answer: A cloudless one",
        "Answer: A\nAnswer: C",
        "Wrong answer: C",
    ],
)
def test_a_missing_or_unclear_key_in_the_notes_holds_the_item(notes):
    assert plain_deck(notes).kinds() == ["no_key"]


def test_a_key_that_is_one_options_letter_and_anothers_text_holds_the_item():
    assert plain_deck("Answer: B", ["A) B", "B) C", "C) D"]).kinds() == ["no_key"]


@pytest.mark.parametrize(
    "lines",
    [
        [f"({letter}) {text}" for letter, text in zip("abcd", COLOURS, strict=True)],
        [f"{letter}\t{text}" for letter, text in zip("ABCD", COLOURS, strict=True)],
        ["\n".join(LETTERED)],
        [" ".join(LETTERED)],
        ["A) red", "B) green", "C) blue D) grey"],
        [line.replace(")", " -") for line in LETTERED],
        ["A) red\tC) blue", "B) green\tD) grey"],
        ['<a:pPr><a:buAutoNum type="alphaLcPeriod"/></a:pPr>' + run(text) for text in COLOURS],
        ["I. It is noon.", "II. There are no clouds.", *LETTERED],
        ["a) It is noon.", "b) There are no clouds.", *LETTERED],
    ],
)
def test_letters_may_be_typed_or_automatic(lines):
    content = plain_deck("Answer: C", lines).only().content
    assert (content.options, content.response.key) == (COLOURS, 2)


def test_numbered_options_take_a_number_as_their_key():
    lines = [f"{number}. {text}" for number, text in enumerate(COLOURS, 1)]
    assert plain_deck("Answer: 3", lines).only().content.response.key == 2


def test_letters_in_circles_label_the_texts_beside_them():
    deck = Deck()
    slide = deck.question(notes="Answer: C")
    for index, text in enumerate(COLOURS):
        slide.shape(45, 185 + 40 * index, 30, 30, kind="OVAL", text="ABCD"[index])
        slide.text(text, 85, 185 + 40 * index)
    content = deck.only().content
    assert (content.options, content.response.key) == (COLOURS, 2)


def test_letters_label_the_pictures_above_them():
    deck = Deck()
    slide = deck.question(notes="Answer: C")
    for index, colour in enumerate(COLOURS):
        slide.picture(png(colour), 60 + 200 * index, 180)
        slide.text("ABCD"[index], 95 + 200 * index, 290, 40)
    assert [option[:4] for option in deck.only().content.options] == ["<img"] * 4


def test_lettered_options_may_be_tiles():
    deck = Deck()
    slide = deck.question(notes="Answer: C")
    for index, line in enumerate(LETTERED):
        slide.shape(40 + 410 * (index % 2), 200 + 110 * (index // 2), 400, 100, text=line)
    assert deck.only().content.options == COLOURS


def test_lettered_options_may_stand_in_a_table():
    deck = Deck()
    deck.question(notes="Answer: C").table(
        list(zip("ABCD", COLOURS, strict=True)), 40, 180, (40, 300)
    )
    assert deck.only().content.options == COLOURS


def test_a_last_option_with_a_careless_letter_is_not_lost():
    assert plain_deck("Answer: A", [*LETTERED[:3], "D grey"]).kinds() == ["unclear_layout"]


def test_a_statement_with_the_key_true_is_a_choice():
    content = plain_deck("Answer: false", ["True / False"]).only().content
    assert (content.options, content.response.key) == (("True", "False"), 1)
    assert "True" not in content.text


def test_a_title_that_the_options_complete_is_the_question():
    deck = Deck()
    slide = deck.slide("A clear sky is", notes="Key: C")
    slide.text(LETTERED, 40, 150)
    slide.text("Unit 3", 700, 480)
    assert deck.only().content.question == "<p>A clear sky is</p>"


@pytest.mark.parametrize("second", [["C) 6", "D) 7"], ["a) 6", "b) 7"]])
def test_two_lettered_questions_are_not_one(second):
    lines = ["A) red", "B) green", "What is 3 + 3?", *second]
    assert plain_deck("Answer: B", lines).kinds() == ["unsupported"]


def test_a_gap_in_the_letters_is_a_problem():
    assert plain_deck("Answer: B", ["A) red", "B) green", "D) blue"]).kinds() == ["unclear_layout"]


@pytest.mark.parametrize("notes", ["Answer: C", "Answer: blue", "Answer: blue (at noon)"])
def test_options_without_letters_or_squares_are_not_bent_into_a_short_answer(notes):
    assert plain_deck(notes, COLOURS).kinds() == ["no_answer_area"]


def test_emphasis_alone_is_no_key():
    assert plain_deck("", [*LETTERED[:3], bold(LETTERED[3])]).kinds() == ["no_key"]


def test_emphasis_that_contradicts_the_notes_holds_the_item():
    assert plain_deck("Answer: A", [*LETTERED[:3], bold(LETTERED[3])]).kinds() == ["no_key"]


def written(notes, height=34, **box):
    deck = Deck()
    slide = deck.question(notes=notes)
    slide.box(height, **box)
    return deck, slide


def test_a_wide_box_takes_a_short_answer_with_its_unit_and_tolerance():
    deck, slide = written("Key: 12.5 | 12,5\nTolerance: 0.1")
    slide.text(run("m") + run("2", 'baseline="30000"'), 272, 202, 60)
    response = deck.only().content.response
    assert (response.accepted, response.tolerance, response.unit) == (("12.5", "12,5"), 0.1, "m²")


def test_a_box_for_one_digit_is_no_option():
    assert written("Key: 7", width=40)[0].only().content.response.accepted == ("7",)


def test_a_sentence_around_the_box_keeps_its_gap():
    deck, slide = written("Key: blue", x=200, width=100)
    slide.text("The sky looks", 70, 202, 125)
    slide.text("on a clear day.", 305, 202)
    assert "The sky looks _____ on a clear day." in deck.only().content.text


def test_a_raised_digit_in_the_key_stays_raised():
    deck, slide = written("Key: 10")
    raised = slide.page.notes_slide.notes_text_frame.paragraphs[0].add_run()
    raised.text = "3"
    raised.font._element.set("baseline", "30000")
    assert deck.only().content.response.accepted == ("10³",)


@pytest.mark.parametrize("key", ["blue or azure", "blue, azure", "12 (accept 11.9 to 12.1)"])
def test_a_typed_key_that_says_more_than_one_answer_holds_the_item(key):
    deck = Deck()
    deck.question(notes=f"Answer: {key}").box()
    assert deck.kinds() == ["no_key"]


def test_a_typed_key_loses_its_unit_and_full_stop():
    deck = Deck()
    deck.question(notes="The correct answer is 12 cm.\nUnit: cm").box()
    assert deck.only().content.response.accepted == ("12",)


def test_a_wide_box_without_a_key_holds_the_item():
    assert written("")[0].kinds() == ["no_key"]


def test_a_tall_box_is_an_essay_with_the_points_in_the_notes():
    content = written("Points: 4", 200)[0].only().content
    assert (content.format, content.max_score) == ("essay", 4)


@pytest.mark.parametrize("notes", ["Points: many", "Points: 2.5"])
def test_points_that_are_no_whole_number_are_a_problem(notes):
    assert written(notes, 200)[0].kinds() == ["bad_setting"]


def test_two_answer_boxes_are_a_problem():
    deck, slide = written("Key: 1")
    slide.box(y=300)
    assert deck.kinds() == ["unsupported"]
