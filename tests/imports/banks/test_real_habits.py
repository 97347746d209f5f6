"""Files as Canvas, Moodle and QTI editors really write them."""

import pytest

from itembank.imports.banks import read_bank
from itembank.imports.item_options import ItemOptions
from itembank.items.formats import Matrix, MultipleChoice, ShortAnswer, SingleChoice
from itembank.items.markup import plain
from tests.imports.banks.files import (
    PNG_BASE64,
    canvas,
    choices,
    equal,
    labels,
    moodle,
    qti,
    rule,
    zipped,
)
from tests.imports.banks.test_formats import ABC, ANSWER, BOX, FIELD, GAPS, MULTIPLE, item, mapping
from tests.imports.decks.builder import IDS


def read(file):
    name, data = file
    return read_bank(name, data.encode() if isinstance(data, str) else data, IDS, ItemOptions())


def only(file):
    parsed = read(file)
    assert parsed.problems == []
    (found,) = parsed.items
    return found


def blank(name, kind, scoring="Equivalence"):
    """Canvas's New Quizzes write dropdowns and word banks as blanks to fill in."""
    said = f'<response_label answer_type="{kind}" scoring_algorithm="{scoring}" '
    return labels(f"response_{name}", row="Question").replace("<response_label ", said)


def blanks(response, *keys):
    scored = ((equal(key, f"response_{name}"), 50) for name, key in zip("xy", keys, strict=False))
    return canvas(
        "fill_in_multiple_blanks", response, *scored, stem=" ".join(["[x]", "[y]"][: len(keys)])
    )


@pytest.mark.parametrize(
    ("file", "response", "text"),
    [
        (blanks(blank("x", "dropdown"), "b"), SingleChoice(ABC, 1), "_____"),
        (blanks(blank("x", "openEntry"), "a"), ShortAnswer(ABC), "_____"),
        (
            blanks(blank("x", "wordbank") + blank("y", "wordbank"), "c", "a"),
            Matrix(ABC, GAPS, (2, 0), True),
            "(1) _____ (2) _____",
        ),
    ],
)
def test_the_wrong_words_of_a_dropdown_or_word_bank_are_not_accepted(file, response, text):
    content = only(file).content
    assert (content.response, plain(content.question)) == (response, text)


def test_a_blank_that_is_scored_by_a_pattern_is_named():
    (problem,) = read(blanks(blank("x", "openEntry", "TextRegex"), "a")).problems
    assert "TextRegex" in problem.message


def test_canvas_matches_do_not_keep_the_order_in_which_they_were_typed():
    rows = "".join(labels(name, row=name) for name in "xyz").replace(">a<", ">d<")
    keys = [(equal(key, name), 33) for key, name in zip("abc", "xyz", strict=True)]
    response = only(canvas("matching", rows, *keys)).content.response
    assert response == Matrix(("b", "c", "d"), ("x", "y", "z"), (2, 0, 1), True)


@pytest.mark.parametrize(("shuffled", "key"), [(1, (2, 0, 1)), (0, (0, 1, 2))])
def test_words_that_moodle_shuffles_do_not_stand_in_the_order_of_their_gaps(shuffled, key):
    words = "".join(f"<dragbox><text>{w}</text><group>1</group></dragbox>" for w in "cab")
    file = moodle(
        "ddwtos", "[[1]] [[2]] [[3]]", f"<shuffleanswers>{shuffled}</shuffleanswers>{words}"
    )
    assert only(file).content.response.key == key


PASSAGE = '<material><mattext texttype="text/html">&lt;p&gt;Tides&lt;/p&gt;</mattext></material>'
CHILD = """<qtimetadatafield><fieldlabel>parent_stimulus_item_ident</fieldlabel>
    <fieldentry>s1</fieldentry></qtimetadatafield></qtimetadata>"""


def quiz(in_section="", fields="</qtimetadata>"):
    name, text = canvas("multiple_choice", labels(), (equal("a"), 100))
    return name, text.replace("</qtimetadata>", fields).replace(
        "<section>", f"<section>{in_section}"
    )


@pytest.mark.parametrize(
    "file",
    [
        quiz(f'<item ident="s1" title="Sea"><presentation>{PASSAGE}</presentation></item>', CHILD),
        quiz(f"<presentation_material><flow_mat>{PASSAGE}</flow_mat></presentation_material>"),
        quiz(f'<rubric view="Scorer"><material/></rubric><rubric>{PASSAGE}</rubric>'),
    ],
)
def test_a_question_keeps_the_passage_that_it_is_about(file):
    assert only(file).facts.stimulus.pages == ("<p>Tides</p>",)


def test_a_question_whose_passage_is_missing_is_a_problem():
    assert [problem.kind for problem in read(quiz(fields=CHILD)).problems] == ["missing_media"]


@pytest.mark.parametrize("banked", [False, True])
def test_a_question_bank_that_the_export_lacks_is_named(banked):
    group = "<selection><sourcebank_ref>b1</sourcebank_ref></selection>"
    files = dict([quiz(group)])
    if banked:
        files["b1.xml.qti"] = '<questestinterop><objectbank ident="b1"/></questestinterop>'
    assert ("b1" in " ".join(read(zipped(files)).notes)) != banked


def ticking(**changes):
    conditions = "".join(
        f"""<responseCondition><responseIf><member><baseValue>{name}</baseValue>{ANSWER}</member>
        <setOutcomeValue identifier="SCORE"><{change}><variable identifier="SCORE"/>
        <baseValue>1</baseValue></{change}></setOutcomeValue></responseIf></responseCondition>"""
        for name, change in changes.items()
    )
    return f"<responseProcessing>{conditions}</responseProcessing>"


def test_an_option_that_subtracts_a_point_is_wrong():
    file = item(choices(), "AC", MULTIPLE, rest=ticking(A="sum", B="subtract", C="sum"))
    assert only(file).content.response == MultipleChoice(ABC, (0, 2), True)


@pytest.mark.parametrize(
    "file",
    [
        item(choices(), "B", mapping=mapping(A=2, B=1)),
        item(choices(), "AC", MULTIPLE, mapping=mapping(A=1, B=0.5, C=1)),
    ],
)
def test_rules_that_reward_more_than_the_correct_response_are_a_problem(file):
    assert [problem.kind for problem in read(file).problems] == ["bad_key"]


BETWEEN = (
    f"<and><gt>{ANSWER}<baseValue>3</baseValue></gt><lt>{ANSWER}<baseValue>5</baseValue></lt></and>"
)


@pytest.mark.parametrize(
    "file",
    [
        ("item.xml", qti(BOX, [4], 'baseType="integer"', rest=rule(BETWEEN))),
        canvas(
            "numerical",
            FIELD.replace("<render_fib", '<render_fib fibtype="Integer"'),
            ("<vargt>3</vargt><varlt>5</varlt>", 100),
        ),
    ],
)
def test_whole_numbers_between_two_bounds_exclude_them(file):
    assert only(file).content.response == ShortAnswer(("4",), 0)


def test_a_pictures_file_name_is_no_description():
    picture = f'<img src="data:image/png;base64,{PNG_BASE64}" alt="paris.png">'
    assert "paris" not in only(moodle("essay", picture)).content.question


def test_moodles_recordings_name_their_file_in_a_source():
    player = '<audio controls="true"><source src="@@PLUGINFILE@@/a.mp3">a.mp3</audio>'
    sound = '<file name="a.mp3" path="/">SUQzAwAAAAAAAAAA</file>'
    assert only(moodle("essay", player, files=sound)).content.question.count('.mp3"') == 1


def test_an_aiken_explanation_of_several_lines_is_no_part_of_the_next_question():
    options = "A. a\nB. b\nANSWER: A\n"
    text = f"One?\n{options}Explanation: it is a,\nand not b.\n\n"
    text += f"Two?\n{options}Feedback: a\nThree?\n\n{options}"
    items = read(("quiz.txt", text)).items
    assert [item.content.text for item in items] == ["One?", "Two?", "Three?"]
    assert items[0].facts.origin == {"feedback": "Explanation: it is a, and not b."}


@pytest.mark.parametrize("line", ["B. b *", "B. b (correct)", "B. ✓ b", "B. b (x)"])
def test_an_aiken_option_that_is_marked_as_well_is_a_problem(line):
    (problem,) = read(
        ("quiz.txt", f"Which?\nA. a\n{line.replace(' b', ' bee')}\nANSWER: B")
    ).problems
    assert "may show the key" in problem.message


@pytest.mark.parametrize(("answers", "named"), [("=a ~b ~c", True), ("~a =b ~c", False)])
def test_a_file_whose_key_always_comes_first_says_so(answers, named):
    text = "\n\n".join(f"Question {n}? {{{answers if n % 2 else '=a ~b'}}}" for n in range(10))
    assert ("first option" in " ".join(read(("quiz.gift", text)).notes)) == named


def test_a_remark_after_an_aiken_answer_stays_with_its_question():
    options = "A. a\nB. b\nANSWER: A\n"
    one, two = read(("quiz.txt", f"One?\n{options}It is a.\n\nTwo?\n{options}")).items
    assert (one.facts.origin, two.content.text) == ({"feedback": "Feedback: It is a."}, "Two?")


@pytest.mark.parametrize("text", ["Which?\nA. a\nB. b\nC - c\nANSWER: A", "Which? {=~a ~b}"])
def test_an_option_that_would_be_lost_or_empty_is_a_problem(text):
    assert [problem.kind for problem in read(("quiz.txt", text)).problems] == ["invalid"]


def test_a_gift_option_without_a_sign_is_wrong():
    assert only(("quiz.gift", "Which? {a ~%50%b ~%50%c}")).content.response.key == (1, 2)
