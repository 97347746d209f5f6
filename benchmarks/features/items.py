"""Made-up items from a seed, as a table, a deck and a QTI package."""

import csv
import random
import zipfile
from itertools import accumulate
from pathlib import Path
from typing import Any

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_SHAPE
from pptx.util import Cm

from benchmarks.features.sizes import Size

Row = dict[str, Any]

_rng = random.Random(0)
_SYLLABLES = [a + b + c for a in "bdfgklmnprstvw" for b in "aeiou" for c in ("", "n", "r", "l")]
# By falling frequency, after Zipf's law.
WORDS = [
    *"the of and in a is to for each number with from table shows water price".split(),  # noqa: SIM905
    *("".join(_rng.choices(_SYLLABLES, k=_rng.randint(2, 3))) for _ in range(20_000)),
]
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
_ASKING = ["Which of these is", "How many", "What is the", "Why does the", "Estimate the"]
_FORMATS = {"single_choice": 70, "short_answer": 12, "multiple_choice": 10, "matrix": 5, "essay": 3}
OPENERS = 3  # the first items are single choice, and every adaptive test starts with one of them


def words(rng: random.Random, least: int, most: int) -> str:
    return " ".join(rng.choices(WORDS, cum_weights=_ZIPF, k=rng.randint(least, most)))


def question(rng: random.Random) -> str:
    return f"{rng.choice(_ASKING)} {words(rng, 3, 14)} {rng.randint(2, 999)}?"


def options(rng: random.Random, count: int = 4) -> list[str]:
    return [f"{number} {words(rng, 1, 4)}" for number in rng.sample(range(1, 500), count)]


def response(rng: random.Random, format: str) -> Row:
    """`wrong` holds raw answers that earn nothing."""
    if format == "essay":
        return {"max_score": 2, "key": "", "wrong": [""] * 3}
    if format == "short_answer":
        key, *wrong = map(str, rng.sample(range(10, 999), 4))
        return {"key": key, "wrong": wrong}
    cells = dict(zip(("option_a", "option_b", "option_c", "option_d"), options(rng), strict=True))
    if format == "matrix":
        cells |= dict(zip(("row_1", "row_2", "row_3"), options(rng, 3), strict=True))
    answers = {
        "single_choice": ["A", "B", "C", "D"],
        "multiple_choice": ["A,B", "A,C", "B,D", "A,C,D", "C,D"],
        "matrix": ["A,B,A", "B,C,D", "D,A,C", "C,C,B", "A,D,B"],
    }[format]
    key, *wrong = rng.sample(answers, 4)
    return cells | {"key": key, "wrong": wrong}


def make_items(size: Size, rng: random.Random) -> list[Row]:
    """The pool is domain M, which has no parameters yet. The other domains bring theirs."""
    rows: list[Row] = []
    for number in range(size.items):
        [format] = rng.choices(list(_FORMATS), list(_FORMATS.values()))
        format = "single_choice" if number < OPENERS else format
        sentences = (f"{words(rng, 5, 18).capitalize()}." for _ in range(rng.randint(0, 6)))
        row = {
            "source_id": f"Q{number}",
            "domain": "M" if number < size.pool else rng.choice("LN"),
            "subdomain": rng.randint(1, 3),
            "demand": rng.randint(1, 3),
            "title": words(rng, 2, 5).capitalize(),
            "format": format,
            "stimulus": " ".join(sentences),
            "question": question(rng),
            "status": "draft" if number % 3 == 1 else "approved",
            "band": rng.randint(1, 5),
            "tags": ";".join(
                t for t, every in (("common", 5), ("rare", 200)) if not number % every
            ),
            "field_year": 7 + number % 6,
            **response(rng, format),
        }
        if number % 10 == 9:  # a variant of an earlier item
            row["stimulus"] = rng.choice(rows)["stimulus"]
        if number % 15 == 14:
            row["stimulus"] += rf" Let \(x^2 = \frac{{{rng.randint(1, 99)}}}{{7}}\)."
        if number % 20 == 5:
            row |= {"source": "A study", "rights_holder": "A publisher", "rights_licence": "CC BY"}
        if number % 200 == 26:
            row["source"] = "A textbook"  # whose rights are unclear
        if number % 50 == 49 and row["domain"] == rows[-7]["domain"]:
            row["enemies"] = rows[-7]["source_id"]
        if number >= size.pool and row["status"] == "approved" and format != "essay":
            row |= {"model": "rasch", "D": 1, "b": round(rng.gauss(0, 1.2), 3), "n": 500}
        rows.append(row)
    return rows


def write_table(path: Path, rows: list[Row]) -> None:
    columns = dict.fromkeys(name for row in rows for name in row if name != "wrong")
    with path.open("w", newline="") as file:
        table = csv.DictWriter(file, list(columns), extrasaction="ignore")
        table.writeheader()
        table.writerows(rows)


def write_deck(path: Path, slides: int, rng: random.Random) -> None:
    deck = Presentation()
    for _ in range(slides):
        shapes = deck.slides.add_slide(deck.slide_layouts[5]).shapes
        shapes.title.text = words(rng, 4, 5).capitalize()
        text = shapes.add_textbox(Cm(2), Cm(4.5), Cm(21), Cm(4)).text_frame
        text.text, text.word_wrap = f"{words(rng, 8, 25).capitalize()}.\n{question(rng)}", True
        key = rng.randrange(4)
        for index, option in enumerate(options(rng)):
            top = Cm(10 + 2 * index)
            square = shapes.add_shape(MSO_SHAPE.RECTANGLE, Cm(2), top, Cm(0.9), Cm(0.9))
            square.fill.solid()
            square.fill.fore_color.rgb = RGBColor.from_string(
                "800080" if index == key else "FF00FF"
            )
            shapes.add_textbox(Cm(3.2), top, Cm(18), Cm(0.9)).text_frame.text = option
    deck.save(str(path))


_QTI_ITEM = """<assessmentItem xmlns="http://www.imsglobal.org/xsd/imsqti_v2p1"
 identifier="{name}" title="{title}" adaptive="false" timeDependent="false">
<responseDeclaration identifier="RESPONSE" cardinality="single" baseType="identifier">
<correctResponse><value>c{key}</value></correctResponse></responseDeclaration>
<itemBody><p>{text}</p><choiceInteraction responseIdentifier="RESPONSE" maxChoices="1">
<prompt>{question}</prompt>{choices}</choiceInteraction></itemBody>
<responseProcessing
 template="http://www.imsglobal.org/question/qti_v2p1/rptemplates/match_correct"/>
</assessmentItem>"""
_QTI_RESOURCE = '<resource identifier="{0}" type="imsqti_item_xmlv2p1" href="{0}.xml"/>'
_QTI_MANIFEST = """<manifest xmlns="http://www.imsglobal.org/xsd/imscp_v1p1" identifier="package">
<resources>{}</resources></manifest>"""


def write_package(path: Path, count: int, rng: random.Random) -> None:
    names = [f"qti{number}" for number in range(count)]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as package:
        resources = "".join(map(_QTI_RESOURCE.format, names))
        package.writestr("imsmanifest.xml", _QTI_MANIFEST.format(resources))
        for name in names:
            choices = "".join(
                f'<simpleChoice identifier="c{index}">{option}</simpleChoice>'
                for index, option in enumerate(options(rng, rng.randint(3, 5)))
            )
            texts = {
                "title": words(rng, 2, 5),
                "text": words(rng, 5, 60),
                "question": question(rng),
            }
            item = _QTI_ITEM.format(name=name, key=rng.randrange(3), choices=choices, **texts)
            package.writestr(f"{name}.xml", item)
