"""The documents of items and shared stimuli."""

from collections.abc import Iterable
from dataclasses import dataclass

from exports.choices import option_ids, row_ids
from exports.qti.dialects import Dialect, identifier
from exports.qti.scoring import RESPONSE, outcomes, scoring
from exports.qti.xhtml import Converter
from exports.snapshot import Item, Snapshot, Stimulus
from exports.xml import Element, document
from itembank.items import markup
from itembank.items.formats import Choice, Matrix, ShortAnswer, SingleChoice

INTERACTIONS = {
    "single_choice": "choiceInteraction",
    "multiple_choice": "choiceInteraction",
    "matrix": "matchInteraction",
    "short_answer": "textEntryInteraction",
    "essay": "extendedTextInteraction",
}
# Players read a number with a decimal point. This makes them refuse a comma, not misread it.
NUMBER_MASK = r"\s*[+\-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+\-]?[0-9]+)?\s*"


@dataclass(frozen=True)
class Resource:
    """An entry of the manifest. The first of its files is the main one."""

    identifier: str
    type: str
    files: dict[str, bytes]
    needs: tuple[str, ...] = ()
    item: Item | None = None


def item_resource(q: Dialect, snapshot: Snapshot, item: Item) -> Resource:
    """QTI 2.1 has no reference to a stimulus, so there each item gets a copy."""
    name, convert = identifier(item.id), Converter(q)
    shared = item.stimulus.id if item.stimulus and q.is_qti3 else None
    body = q(
        "itemBody",
        q.html("div", class_="qti-shared-stimulus", **{"data-stimulus-idref": shared})
        if shared
        else None,
        *_pages(q, convert, item.content.pages if shared else item.pages),
        *_answer_area(q, convert, item),
    )
    declaration, processing = scoring(q, item)
    root = q(
        "assessmentItem",
        declaration,
        *outcomes(q, item),
        q("assessmentStimulusRef", identifier=shared, href=f"{shared}.xml") if shared else None,
        _style_sheet(q, convert, name),
        body,
        processing,
        identifier=name,
        title=item.title or item.id,
        label=item.id,
        adaptive=False,
        timeDependent=False,
        toolName="itembank",
    )
    files = _files(snapshot, convert, name, root)
    return Resource(name, f"imsqti_item_xml{q.version}", files, (shared,) if shared else (), item)


def stimulus_resource(q: Dialect, snapshot: Snapshot, stimulus: Stimulus) -> Resource:
    convert = Converter(q)
    body = q("stimulusBody", *_pages(q, convert, stimulus.pages) or [q.html("div")])
    root = q(
        "assessmentStimulus",
        _style_sheet(q, convert, stimulus.id),
        body,
        identifier=stimulus.id,
        title=stimulus.title or stimulus.id,
    )
    files = _files(snapshot, convert, stimulus.id, root)
    return Resource(stimulus.id, f"imsqti_stimulus_xml{q.version}", files)


def _pages(q: Dialect, convert: Converter, pages: Iterable[str]) -> list[Element]:
    return [q.html("div", *convert(page), class_="page") for page in pages if page]


def _answer_area(q: Dialect, convert: Converter, item: Item) -> list[Element]:
    content, response = item.content, item.content.response
    parts = {"question": content.question, "instruction": content.instruction}
    asked = [q.html("div", *convert(html), class_=part) for part, html in parts.items() if html]
    name = INTERACTIONS[content.format]
    if isinstance(response, ShortAnswer):
        mask = None if response.tolerance is None else NUMBER_MASK
        box = q(name, responseIdentifier=RESPONSE, patternMask=mask)
        unit = f" {markup.printable(response.unit)}" if response.unit else None
        return [*asked, q.html("p", box, unit)]
    prompt = q("prompt", *asked) if asked else None
    if isinstance(response, Matrix):
        return [_matrix(q, convert, item, prompt)]
    if isinstance(response, Choice):
        choices = (
            q("simpleChoice", *convert(html), identifier=option)
            for option, html in zip(option_ids(item), content.options, strict=True)
        )
        most = 1 if isinstance(response, SingleChoice) else 0
        return [
            q(name, prompt, *choices, responseIdentifier=RESPONSE, shuffle=False, maxChoices=most)
        ]
    return [q(name, prompt, responseIdentifier=RESPONSE)]


def _matrix(q: Dialect, convert: Converter, item: Item, prompt: Element | None) -> Element:
    def side(ids: list[str], texts: tuple[str, ...], most: int) -> Element:
        choices = (
            q("simpleAssociableChoice", *convert(html), identifier=name, matchMax=most)
            for name, html in zip(ids, texts, strict=True)
        )
        return q("simpleMatchSet", *choices)

    rows = item.content.rows
    return q(
        "matchInteraction",
        prompt,
        side(row_ids(item), rows, 1),
        side(option_ids(item), item.content.options, len(rows)),
        responseIdentifier=RESPONSE,
        shuffle=False,
        maxAssociations=len(rows),
        class_="qti-match-tabular",
    )


def _style_sheet(q: Dialect, convert: Converter, name: str) -> Element | None:
    return q("stylesheet", href=f"{name}.css", type="text/css") if convert.rules else None


def _files(snapshot: Snapshot, convert: Converter, name: str, root: Element) -> dict[str, bytes]:
    files = {f"{name}.xml": document(root)}
    if convert.rules:
        files[f"{name}.css"] = convert.style_sheet.encode()
    for path in sorted(convert.media):
        files[path] = snapshot.read_media(path.removeprefix("media/"))
    return files
