"""Small files in other systems' formats."""

import base64
import io
import zipfile
from html import escape

from PIL import Image

from itembank.items import markup
from itembank.items.formats import Choice
from itembank.items.lookup import latest_versions
from tests.imports.items.importing import CLASSIFIED, problem_of, run


def _png():
    buffer = io.BytesIO()
    Image.new("RGB", (4, 3), "teal").save(buffer, "PNG")
    return buffer.getvalue()


PNG = _png()
PNG_BASE64 = base64.b64encode(PNG).decode()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return "package.zip", buffer.getvalue()


def moodle(kind, stem="Which?", rest="", files=""):
    return (
        "quiz.xml",
        f"""<quiz><question type="category"><category><text>$course$/top/Space and Shape</text>
        </category></question><question type="{kind}"><name><text>First</text></name>
        <questiontext format="html"><text>{escape(stem)}</text>{files}</questiontext>
        {rest}</question></quiz>""",
    )


def answers(*pairs, more=""):
    return "".join(f'<answer fraction="{f}"><text>{t}</text>{more}</answer>' for t, f in pairs)


def qti(body, key=("B",), kind='cardinality="single" baseType="identifier"', **more):
    values = "".join(f"<value>{value}</value>" for value in key)
    return f"""<assessmentItem xmlns="http://www.imsglobal.org/xsd/imsqti_v2p1"
        xmlns:xi="http://www.w3.org/2001/XInclude"
        identifier="{more.get("id", "Q1")}" title="First">
        <responseDeclaration identifier="RESPONSE" {kind}>
        <correctResponse>{values}</correctResponse>
        {more.get("mapping", "")}</responseDeclaration><itemBody>{body}</itemBody>
        {more.get("rest", "")}</assessmentItem>"""


def choices(prompt="Which?", tag="choiceInteraction"):
    options = "".join(f'<simpleChoice identifier="{n}">{n.lower()}</simpleChoice>' for n in "ABC")
    return f'<{tag} responseIdentifier="RESPONSE"><prompt>{prompt}</prompt>{options}</{tag}>'


def rule(test, points=1):
    return f"""<responseProcessing><responseCondition><responseIf>{test}
        <setOutcomeValue identifier="SCORE"><baseValue>{points}</baseValue></setOutcomeValue>
        </responseIf></responseCondition></responseProcessing>"""


def canvas(kind, response, *conditions, stem="Which?"):
    scored = "".join(
        f"<respcondition><conditionvar>{test}</conditionvar><setvar>{points}</setvar></respcondition>"
        for test, points in conditions
    )
    return (
        "quiz.xml",
        f"""<questestinterop><assessment title="Quiz"><section><item ident="i1" title="First">
        <itemmetadata><qtimetadata><qtimetadatafield><fieldlabel>question_type</fieldlabel>
        <fieldentry>{kind}_question</fieldentry></qtimetadatafield></qtimetadata></itemmetadata>
        <presentation><material><mattext texttype="text/html">{escape(stem)}</mattext></material>
        {response}</presentation><resprocessing>{scored}</resprocessing></item></section>
        </assessment></questestinterop>""",
    )


def labels(name="r", cardinality="Single", row=""):
    options = "".join(
        f'<response_label ident="{n}"><material><mattext>{n}</mattext></material></response_label>'
        for n in "abc"
    )
    row = row and f"<material><mattext>{row}</mattext></material>"
    return f"""<response_lid ident="{name}" rcardinality="{cardinality}">{row}
        <render_choice>{options}</render_choice></response_lid>"""


def equal(value, name="r"):
    return f'<varequal respident="{name}">{value}</varequal>'


def only_version(bank, file, **options):
    """The file's one item, and the report's notes."""
    result = run(bank, file, **CLASSIFIED, **options)
    return latest_versions(bank).get(), " ".join(result["notes"])


def only_problem(bank, file):
    problem = problem_of(bank, file, **CLASSIFIED)
    return problem["kind"], problem["message"]


def key_words(response):
    if isinstance(response, Choice):
        return [markup.plain(response.options[index]) for index in response.key_list]
    return response.key_list
