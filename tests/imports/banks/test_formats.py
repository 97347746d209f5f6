import pytest

from itembank.items.formats import Essay, Matrix, MultipleChoice, ShortAnswer, SingleChoice
from itembank.items.lookup import latest_versions
from itembank.items.models import Stimulus
from itembank.parameters.history import current_records
from tests.imports.banks.files import (
    PNG,
    PNG_BASE64,
    answers,
    canvas,
    choices,
    equal,
    labels,
    moodle,
    only_problem,
    only_version,
    qti,
    rule,
    zipped,
)
from tests.imports.items.importing import CLASSIFIED, counts, run

ABC = ("a", "b", "c")
GAPS = ("(1)", "(2)")
MULTIPLE = 'cardinality="multiple" baseType="identifier"'
BOX = '<p>It is <textEntryInteraction responseIdentifier="RESPONSE"/>.</p>'
FIELD = '<response_str ident="r"><render_fib/></response_str>'
ANSWER = '<variable identifier="RESPONSE"/>'
MATCH = """<matchInteraction responseIdentifier="RESPONSE"><simpleMatchSet>
    <simpleAssociableChoice identifier="X">x</simpleAssociableChoice>
    <simpleAssociableChoice identifier="Y">y</simpleAssociableChoice></simpleMatchSet>
    <simpleMatchSet>
    <simpleAssociableChoice identifier="A">a</simpleAssociableChoice>
    <simpleAssociableChoice identifier="B">b</simpleAssociableChoice></simpleMatchSet>
    </matchInteraction>"""
GAP_MATCH = """<gapMatchInteraction responseIdentifier="RESPONSE">
    <gapText identifier="A">a</gapText>
    <gapText identifier="B">b</gapText><p><gap identifier="X"/> and <gap identifier="Y"/></p>
    </gapMatchInteraction>"""
DROPDOWN = """<p>It is <inlineChoiceInteraction responseIdentifier="RESPONSE">
    <inlineChoice identifier="A">a</inlineChoice><inlineChoice identifier="B">b</inlineChoice>
    </inlineChoiceInteraction></p>"""
WORDS = "".join(f"<selectoption><text>{w}</text><group>1</group></selectoption>" for w in ABC)
PICTURE = f'<file name="a b.png" path="/">{PNG_BASE64}</file>'


def item(*parts, **more):
    return "item.xml", qti(*parts, **more)


def gift(text):
    return "quiz.txt", text


def mapping(**points):
    entries = (f'<mapEntry mapKey="{k}" mappedValue="{v}"/>' for k, v in points.items())
    return f"<mapping>{''.join(entries)}</mapping>"


def setting(*changes):
    """A QTI 1.2 item in which each answer sets a variable."""
    name, text = canvas("multiple_choice", labels(), *((equal(a), "?") for a, _xml in changes))
    for _answer, xml in changes:
        text = text.replace("<setvar>?", f"<setvar {xml}", 1)
    return name, text


VALID = [
    (setting(("a", 'varname="FEEDBACK">5'), ("b", 'varname="SCORE">1')), SingleChoice(ABC, 1)),
    (setting(("a", ">60"), ("a", ">60"), ("b", ">SCORE.max")), SingleChoice(ABC, 1)),
    (
        setting(("a", 'varname="D2L_Incorrect">1'), ("b", 'varname="D2L_Correct">1')),
        SingleChoice(ABC, 1),
    ),
    (gift("Which?\nA.a\nB.b\nC.c\nANSWER: A, C"), MultipleChoice(ABC, (0, 2))),
    (gift("Which?\nA) a\nlong one\nB) b\nAnswer: B) b"), SingleChoice(("a long one", "b"), 1)),
    (gift("Which? {~a =b ~c}"), SingleChoice(ABC, 1)),
    (gift("Which? {\r\n~%50%a\r\n~%-50%b\r\n~%50%c}"), MultipleChoice(ABC, (0, 2), True)),
    (gift("::Name::So? {F#no#yes}"), SingleChoice(("True", "False"), 1)),
    (gift(r"Which? {=1\=1 =a\#b#right}"), ShortAnswer(("1=1", "a#b"))),
    (gift("How many? {#0.1..0.3}"), ShortAnswer(("0.2",), 0.1)),
    (gift("Match {=x -> b =y -> a = -> c}"), Matrix(ABC, ("x", "y"), (1, 0), True)),
    (gift("Discuss. {}"), Essay()),
    (gift("Which?\nA. a\nB. b\nC. c\nAnswer: c\n"), SingleChoice(ABC, 2)),
    (moodle("multichoice", rest=answers(("a", 0), ("b", 100), ("c", 50))), SingleChoice(ABC, 1)),
    (
        moodle("multichoice", rest="<single>false</single>" + answers(("a", 100), ("b", 0))),
        MultipleChoice(("a", "b"), (0,), True),
    ),
    (
        moodle("truefalse", rest=answers(("false", 0), ("true", 100))),
        SingleChoice(("True", "False"), 0),
    ),
    (
        moodle("shortanswer", rest="<usecase>1</usecase>" + answers((r"A\*", 100), ("*", 0))),
        ShortAnswer(("A*",), case_sensitive=True),
    ),
    (
        moodle("numerical", rest=answers((2.5, 100), more="<tolerance>0.1</tolerance>")),
        ShortAnswer(("2.5",), 0.1),
    ),
    (moodle("essay", rest="<defaultgrade>3.0</defaultgrade>"), Essay(3)),
    (
        moodle("essay", '<img src="@@PLUGINFILE@@/a%20b.png"> \\(x^2\\)', files=PICTURE),
        Essay(),
    ),
    (moodle("gapselect", "[[3]] and [[1]]", WORDS), Matrix(ABC, GAPS, (2, 0), True)),
    (moodle("cloze", "{1:MC:a~=b~c} {1:MC:=c~a~b}"), Matrix(ABC, GAPS, (1, 2), True)),
    (moodle("cloze", "It is {1:NM:=4:0.5#good}"), ShortAnswer(("4",), 0.5)),
    (moodle("cloze", "It is {:SAC:=Na~%0%NA}"), ShortAnswer(("Na",), case_sensitive=True)),
    (canvas("multiple_choice", labels(), (equal("a"), 0), (equal("c"), 100)), SingleChoice(ABC, 2)),
    (
        canvas(
            "multiple_answers",
            labels(cardinality="Multiple"),
            (f"<and>{equal('a')}<not>{equal('b')}</not>{equal('c')}</and>", 100),
        ),
        MultipleChoice(ABC, (0, 2)),
    ),
    (
        canvas(
            "matching",
            labels(row="x") + labels("s", row="y"),
            (equal("c"), 50),
            (equal("a", "s"), 50),
        ),
        Matrix(ABC, ("x", "y"), (2, 0), True),
    ),
    (canvas("short_answer", FIELD, (equal("a") + equal("b"), 100)), ShortAnswer(("a", "b"))),
    (
        canvas("numerical", FIELD, ("<vargte>1</vargte><varlte>2</varlte>", 100)),
        ShortAnswer(("1.5",), 0.5),
    ),
    (item(choices()), SingleChoice(ABC, 1)),
    (
        item(choices(), (), rest=rule(f"<match>{ANSWER}<baseValue>C</baseValue></match>")),
        SingleChoice(ABC, 2),
    ),
    (item(choices(), "AC", MULTIPLE), MultipleChoice(ABC, (0, 2))),
    (
        item(choices(), "AC", MULTIPLE, mapping=mapping(A=1, B=-1, C=1)),
        MultipleChoice(ABC, (0, 2), True),
    ),
    (item(MATCH, ("X B", "Y B"), MULTIPLE), Matrix(("a", "b"), ("x", "y"), (1, 1))),
    (item(MATCH, ("X A", "X B"), MULTIPLE), Matrix(("x", "y"), ("a", "b"), (0, 0))),
    (item(GAP_MATCH, ("B X", "A Y"), MULTIPLE), Matrix(("a", "b"), GAPS, (1, 0))),
    (item(DROPDOWN), SingleChoice(("a", "b"), 1)),
    (item(BOX, ["York"], 'baseType="string"'), ShortAnswer(("York",), case_sensitive=True)),
    (
        item(
            BOX,
            [200],
            'baseType="float"',
            rest=rule(f'<equal toleranceMode="relative" tolerance="5">{ANSWER}<correct/></equal>'),
        ),
        ShortAnswer(("200",), 10),
    ),
]


@pytest.mark.parametrize(("file", "response"), VALID, ids=range(len(VALID)))
def test_a_question_arrives_with_its_key_and_only_once(bank, file, response):
    assert only_version(bank, file)[0].content.response == response
    assert counts(run(bank, file, **CLASSIFIED)) == (0, 0, 1)


FAULTY = [
    (gift("Which? {=a =b ~c}"), "unsupported", "several right options"),
    (gift("Which? {=*a*}"), "unsupported", "wildcard"),
    (gift("Which? {~a ~b}"), "no_key", "No answer"),
    (gift("How many? {#=1:0 =5:1}"), "unsupported", "1, 4…6"),
    (gift("One {=a} Two {=b}"), "invalid", "one pair of braces"),
    (gift("Which?\nA) a\nB) b\nANSWER: C"), "bad_key", "none of the options"),
    (gift("Which? {~%50%a#since x=1 ~%50%b ~c}"), "invalid", "part of an answer"),
    (gift("Which? {\n=about ~5 kg\n~10 kg\n}"), "invalid", "part of an answer"),
    (gift("Which? {~x = 2 ~y}"), "invalid", "part of an answer"),
    (gift("The law? {=F=ma}"), "invalid", "part of an answer"),
    (gift("Which? {=C# ~C}"), "bad_key", "the same"),
    (gift("::Q::Which? =4 ~5"), "invalid", "need braces"),
    (gift("Which?\n\n{=4 ~5}"), "invalid", "empty line"),
    (item(choices(), "AB", 'cardinality="ordered"'), "unsupported", "ordering"),
    (
        canvas(
            "multiple_answers", labels("r", "Multiple"), (f"<or>{equal('a')}{equal('b')}</or>", 1)
        ),
        "unsupported",
        "combinations",
    ),
    (moodle("essay", rest="<image>lost.png</image>"), "missing_media", "lost.png"),
    (gift("Which?\nA) a\nC) b\nANSWER: A"), "invalid", "in order"),
    (gift("First\nA) a\nB) b\nSecond\nA) a\nB) b\nANSWER: A"), "no_key", "“First”"),
    (moodle("calculated"), "unsupported", "“First”"),
    (moodle("cloze", "{1:SA:=a} {1:SA:=b}"), "unsupported", "several gaps"),
    (moodle("essay", '<audio src="a.mp3"></audio>'), "missing_media", "a.mp3"),
    (moodle("essay", "<b>" * 300), "invalid", "nested"),
    (canvas("multiple_choice", labels(), (equal("z"), 100)), "bad_key", "does not exist"),
    (canvas("numerical", FIELD, ("<vargte>1</vargte>", 100)), "unsupported", "open at one end"),
    (item(choices(tag="orderInteraction")), "unsupported", "order interaction"),
    (item(choices(), ["Z"]), "bad_key", "does not exist"),
    (item(choices(), mapping=mapping(A=1)), "bad_key", "earns nothing"),
    (item(choices(), rest="<templateDeclaration/>"), "unsupported", "each candidate"),
    (
        item(BOX, ["a"], rest=rule(f"<patternMatch>{ANSWER}</patternMatch>")),
        "unsupported",
        "pattern",
    ),
]


@pytest.mark.parametrize(("file", "kind", "cause"), FAULTY, ids=range(len(FAULTY)))
def test_what_has_no_counterpart_is_named(bank, file, kind, cause):
    found, message = only_problem(bank, file)
    assert found == kind
    assert cause in message


def test_a_rubric_metadata_and_an_interaction_we_lack_are_each_imported_or_named(bank):
    aside = '<rubricBlock view="scorer">Mark b</rubricBlock><feedbackBlock>It was b</feedbackBlock>'
    manifest = """<manifest><resources><resource href="one.xml"><metadata><lom>
        <general><description><string>For grade 8</string></description></general>
        <classification><taxonPath><taxon><entry><string>Space and Shape</string></entry></taxon>
        </taxonPath></classification></lom></metadata></resource></resources></manifest>"""
    files = {
        "imsmanifest.xml": manifest,
        "one.xml": qti(choices() + aside),
        "two.xml": qti(choices(tag="orderInteraction"), id="Q2"),
        "notes.pdf": "",
    }
    result = run(bank, zipped(files), skip_faulty=True, **CLASSIFIED)
    version = latest_versions(bank).get()
    assert [(p["id"], p["kind"]) for p in result["problems"]] == [("Q2", "unsupported")]
    assert (version.content.text, version.subdomain.name) == ("Which?", "Space and Shape")
    assert version.item.origin == {
        "rubric": "Mark b",
        "feedback": "It was b",
        "category": "Space and Shape",
        "metadata": "description: For grade 8",
    }
    assert all(word in " ".join(result["notes"]) for word in ("scorers", "Feedback", "notes.pdf"))


def test_an_aiken_question_keeps_its_statements_and_not_the_explanation_before_it(bank):
    options = "A. a\nB. b\nANSWER: A\n"
    text = f"One?\n{options}Explanation: it is a\n\nWhich hold?\nI. x\nII. y\n{options}"
    run(bank, gift(text), **CLASSIFIED)
    one, two = latest_versions(bank)
    assert one.item.origin == {"feedback": "Explanation: it is a"}
    assert two.content.text == "Which hold? I. x II. y"


def test_a_folded_answer_leaves_the_question(bank):
    version, _notes = only_version(bank, moodle("essay", "Why?<details>Because</details>"))
    assert (version.content.text, version.item.origin["hidden"]) == ("Why?", "Because")


def test_a_gift_formula_may_hold_a_command_with_n(bank):
    assert only_version(bank, gift(r"Is \(\nu \neq 2\)? {T}"))[0].content.text == "Is ν≠2?"


def test_part_marks_are_kept_and_named(bank):
    version, notes = only_version(bank, gift("::Town::Where? {=Ulm =%50%Bavaria}"))
    assert version.item.origin == {"scoring": "Bavaria: 50"}
    assert "Part marks" in notes
    assert "“Town”" in notes


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ('<p>Do <span style="text-decoration: underline">not</span></p>', "<p>Do <u>not</u></p>"),
        ('<p>A<span style="display:none">key</span><script>x()</script></p>', "<p>A</p>"),
        ('<h1 onclick="x()">A</h1><a href="https://example.org">B</a>', "<h3>A</h3>B"),
        ("<p>$$x$$</p>", "<mi>x</mi>"),
        ('<img src="https://example.org/x" data-equation-content="y">', "<mi>y</mi>"),
        (
            "<math><mfenced><mi>a</mi><mi>b</mi></mfenced></math>",
            "<mo>(</mo><mi>a</mi><mo>,</mo><mi>b</mi><mo>)</mo>",
        ),
        (f'<img src="data:image/png;base64,{PNG_BASE64}">', '<img src="media/'),
    ],
)
def test_html_keeps_its_meaning(bank, theirs, ours):
    assert ours in only_version(bank, moodle("essay", theirs))[0].content.question


def test_text_around_the_interaction_keeps_its_place(bank):
    file = item(f"<div>Read. <b>This</b>{choices()}Then <i>stop</i></div><p>End</p>")
    content = only_version(bank, file)[0].content
    assert content.html[:3] == (
        "<div>Read. <b>This</b></div>",
        "<div>Which?</div>",
        "<div>Then <i>stop</i></div><p>End</p>",
    )


@pytest.mark.parametrize("form", ["{}", "file://{}", "../../../../../../..{}"])
@pytest.mark.parametrize("tag", ['<img src="{}.png"/>', '<xi:include href="{}.xml"/>'])
def test_no_address_leads_out_of_the_upload(bank, tmp_path, form, tag):
    (tmp_path / "outside.png").write_bytes(PNG)
    (tmp_path / "outside.xml").write_text("<p>Outside</p>")
    body = tag.format(form.format(tmp_path / "outside")) + choices()
    kind, message = only_problem(bank, zipped({"item.xml": qti(body)}))
    assert kind == "missing_media"
    assert "is not in the file" in message


def test_a_placeholder_stands_for_a_missing_picture_on_request(bank):
    version, notes = only_version(bank, moodle("essay", '<img src="x.png">'), placeholders=True)
    assert version.content.text == "[Missing: x.png]"
    assert "placeholder" in notes


def test_items_share_an_included_passage_with_its_picture(bank):
    body = '<xi:include href="../text/tides.xml"/>' + choices()
    files = {f"items/{name}.xml": qti(body, id=name) for name in ("one", "two")}
    files |= {"text/tides.xml": '<div>Tides <img src="map.png"/></div>', "text/map.png": PNG}
    assert run(bank, zipped(files), **CLASSIFIED)["notes"] == []
    (pinned,) = {version.stimulus for version in latest_versions(bank)}
    assert bank.media.get().name in pinned.pages[0]
    assert Stimulus.objects.count() == 1


def test_two_included_passages_stay_in_their_places(bank):
    body = '<xi:include href="a.xml"/> between <xi:include href="b.xml"/>' + choices()
    file = zipped({"item.xml": qti(body), "a.xml": "<p>One</p>", "b.xml": "<p>Two</p>"})
    assert only_version(bank, file)[0].content.text == "One between Two Which?"


def test_usage_data_are_adopted_only_with_a_known_scaling_constant(bank):
    statistics = "".join(
        f"""<ordinaryStatistic name="{name}" context="urn:x" caseCount="80" stdError="0.1">
        <targetObject identifier="Q1"/><value>{value}</value></ordinaryStatistic>"""
        for name, value in (("A-Parm", 2), ("B-Param", 0.5), ("P-value", 0.7))
    )
    file = zipped({"item.xml": qti(choices()), "usage.xml": f"<usageData>{statistics}</usageData>"})
    version, notes = only_version(bank, file)
    assert not current_records([version])
    assert "--scaling" in notes
    only_version(bank, file, scaling=1.7)
    record = current_records([version])[version.pk]
    assert (record.model, record.a, record.b, record.n) == ("2pl", 3.4, 0.5, 80)


def test_a_common_identifier_does_not_overwrite_another_item(bank):
    only_version(bank, item(choices("Which of these is a vowel?")))
    assert only_problem(bank, item(choices("Name the largest planet.")))[0] == "conflict"
    reworded = item(choices("Which of these is no vowel?"))
    assert counts(run(bank, reworded, **CLASSIFIED)) == (0, 1, 0)
