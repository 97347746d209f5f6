"""Concerto 5: rows for the starter table `assessmentFlatItems`."""

from html import escape
from typing import Any

from django.utils.translation import gettext_lazy as _

from exports import checks
from exports.choices import option_ids, option_table
from exports.files import Export, export_of, table
from exports.formats.catr import METHODS
from exports.notes import Holds, readme
from exports.snapshot import Item, Obstacle, Snapshot
from itembank.items import markup
from itembank.items.formats import ShortAnswer, SingleChoice
from itembank.spreadsheets import inert

FILES = "/bundles/concertopanel/files/"
STARTER_RESPONSES = 4
LONGEST_CELL = 1024
HOW_TO_LOAD = """
    1. Make an empty copy of the table assessmentFlatItems.{more_columns}
    2. Import assessmentFlatItems.csv into it: comma, double quote, "header row" on,
       "restructure" off.
    3. Upload the files in media/, if there are any, to the top folder of Concerto's files.
    4. In the assessment node set itemBankType to flatTable with your table, order to {order},
       calculateTheta and calculateSem to 1, model to dichotomous, d to 1,
       scoringMethod to {method}, nextItemCriterion to MFI, startingTheta to {start},
       itemNumLimit to {length} and minAccuracy to {accuracy}.{balancing}

    items.csv leads from Concerto's numbers to the bank's IDs, and options.csv from the stored
    responses to the options' letters. Concerto's prior is always the standard normal.
    It compares a typed answer exactly, where the bank forgives spaces before and after it.
"""
MORE_COLUMNS = """
       Add nullable columns responseLabelK, responseValueK, responseScoreK and responseTraitK
       for K = {numbers}. Without them Concerto drops these options and says nothing."""
BALANCING = """
    5. Set contentBalancing to these names and proportions:"""


def export(snapshot: Snapshot) -> Export:
    snapshot = snapshot.only(checks.calibrated, checks.has_content, _answerable, _fits)
    count = max(STARTER_RESPONSES, *(len(_responses(item)) for item in snapshot.items))
    header = ["id", "fixedIndex", "trait", "question", "p1", "p2", "p3", "p4"]
    for k in range(1, count + 1):
        header += [f"response{part}{k}" for part in ("Label", "Value", "Score", "Trait")]
    header += ["type", "skippable", "instructions", "itemSet"]
    numbered = list(enumerate(snapshot.items, 1))
    files = {
        "assessmentFlatItems.csv": table(header, [_row(*pair, count) for pair in numbered]),
        "items.csv": table(
            ["concerto_id", "id", "source_id"], [(n, i.id, i.source_id) for n, i in numbered]
        ),
        "options.csv": option_table(snapshot),
    }
    for item in snapshot.items:
        for name in markup.media_in("".join((item.stem, *item.content.options))):
            files[f"media/{name}"] = snapshot.read_media(name)
    note = readme(snapshot, _how_to_load(snapshot, count), Holds.CONTENT)
    return export_of(snapshot, "concerto", files | note)


def _how_to_load(snapshot: Snapshot, count: int) -> str:
    shares = "".join(f"\n       {_trait(name)}: {share}" for name, share in snapshot.shares.items())
    more = ", ".join(map(str, range(STARTER_RESPONSES + 1, count + 1)))
    return HOW_TO_LOAD.format(
        more_columns=more and MORE_COLUMNS.format(numbers=more),
        order="cat" if snapshot.is_pool else "manual",
        start=snapshot.start_theta,
        method=METHODS[snapshot.test.estimator],  # Concerto estimates with catR
        length=snapshot.length,
        accuracy=snapshot.test.max_se or 0,
        balancing=shares and BALANCING + shares,
    )


def _row(number: int, item: Item, count: int) -> list[Any]:
    response, curve = item.content.response, item.curve
    typed = isinstance(response, ShortAnswer)
    unit = f"<div>({escape(unit)})</div>" if (unit := getattr(response, "unit", "")) else ""
    row: list[Any] = [number, None, _trait(item.subdomain), _html(item.stem + unit)]
    row += [curve.a, curve.b, curve.c, 1]
    responses = _responses(item)
    for cells in responses:
        row += [*cells, None]
    return [*row, *[None] * 4 * (count - len(responses)), "open" if typed else "options"]


def _responses(item: Item) -> list[tuple[str | None, str, int]]:
    """Label, value and score."""
    response = item.content.response
    if isinstance(response, ShortAnswer):
        return [(None, response.comparable(text), 1) for text in response.accepted]
    assert isinstance(response, SingleChoice)
    options = enumerate(zip(response.options, option_ids(item), strict=True))
    return [(_html(html), name, int(index == response.key)) for index, (html, name) in options]


def _html(html: str) -> str:
    """Concerto fills in {{…}} on the server, and AngularJS would run [[…]] in the browser."""
    html = markup.with_media_at(html, FILES).replace("{", "&#123;").replace("}", "&#125;")
    return f"<div ng-non-bindable>{html}</div>"


def _trait(subdomain: str) -> str:
    """Concerto splits a trait at its commas."""
    return inert(" ".join(subdomain.translate(str.maketrans(",{}", ";()")).split()))


def _answerable(item: Item) -> Obstacle | None:
    response = item.content.response
    if isinstance(response, SingleChoice):
        return None
    if not isinstance(response, ShortAnswer):
        return Obstacle("format", _("Concerto has only single choice and typed answers."))
    if response.tolerance is None and all(_one_spelling(response, t) for t in response.accepted):
        return None
    return Obstacle(
        "scoring", _("Concerto compares typed answers exactly, and would fail right answers.")
    )


def _one_spelling(response: ShortAnswer, text: str) -> bool:
    """Whether the text has one right spelling, which Concerto's table can hold as it is."""
    text = response.comparable(text)
    one_case = response.case_sensitive or text == text.upper()
    return one_case and inert(text) == text and "{{" not in text


def _fits(item: Item) -> Obstacle | None:
    texts = [text for label, value, _score in _responses(item) for text in (label or "", value)]
    if max(map(len, texts)) <= LONGEST_CELL:
        return None
    return Obstacle("too_long", _("An option has more than Concerto's 1,024 characters of HTML."))
