"""Both sides of the limits in docs/operators.md that no subject's own tests try."""

import msgspec
import pytest
from django.core.files.base import ContentFile

from itembank.accounts.actors import OPERATOR
from itembank.accounts.tokens import create_token
from itembank.banks.frameworks import read_framework
from itembank.errors import Refusal
from itembank.imports import deck_export
from itembank.imports.archives import parse_xml
from itembank.imports.tables import Aliases, read_table
from itembank.imports.tables.limits import check_shape
from itembank.items.content import Content
from itembank.items.lookup import latest_versions
from itembank.items.markup import formula
from itembank.items.rights.evidence import add_evidence
from itembank.items.rights.origin import set_origin
from itembank.loop.bulk import BulkChange, preview
from itembank.reviews.remarks import remark
from itembank.reviews.writing import Wanted, assign_writing
from tests.builders import make_items
from tests.full_bank import undone
from tests.imports.decks.builder import Deck
from tests.imports.items.importing import CLASSIFIED, SUM, run, table
from tests.imports.responses.helpers import add_items, read
from tests.imports.tables.saving import as_csv, as_xlsx

FRAMEWORK = b'[domains.G]\nname = "G"\nsubdomains = ["A"]\ndemands = ["B"]\n'
ROWS = [("id", "key"), ("1", "A"), ("2", "B")]
GIFT = "One? {T}\n\nTwo? {F}\n"


def answered(**response):
    return Content.from_json({"question": "Which?", "response": response})


def of_size(size):
    empty = len(msgspec.json.encode(Content(question="x"))) - 1
    return Content(question="x" * (size - empty)).sanitised()


def choice(count):
    return answered(format="single_choice", options=list(map(str, range(count))), key=0)


def matrix(rows):
    names = list(map(str, range(rows)))
    return answered(format="matrix", options=["a", "b"], rows=names, key=[0] * rows)


@pytest.mark.parametrize(
    ("limit", "use"),
    [
        (1_000_000, of_size),
        (26, choice),
        (50, matrix),
        (50, lambda n: answered(format="essay", points=n)),
        (2000, lambda n: formula("x" * n, False)),
        (10_000, lambda n: remark("x" * n)),
        (2**20, lambda n: read_framework(ContentFile(FRAMEWORK.ljust(n), "a.toml"))),
        (256, lambda n: parse_xml("a.xml", b"<a>" * n + b"</a>" * n)),
    ],
)
def test_a_text_may_reach_its_limit_and_not_pass_it(limit, use):
    use(limit)
    with pytest.raises(Refusal):
        use(limit + 1)


@pytest.mark.parametrize(
    ("limit", "use"),
    [
        (3650, lambda n, item, user: create_token(OPERATOR, user, "script", n)),
        (1000, lambda n, item, user: set_origin(OPERATOR, item, {"study": "x" * n})),
        (
            1000,
            lambda n, item, user: assign_writing(
                OPERATOR, item.bank, user, [Wanted(item.domain, n)]
            ),
        ),
    ],
)
def test_an_entry_may_reach_its_limit_and_not_pass_it(maths, member, limit, use):
    item, user = make_items(maths)[0].item, member("author").user
    use(limit, item, user)
    with pytest.raises(Refusal, match=str(limit)):
        use(limit + 1, item, user)


def tabulated(save):
    return lambda bank: read_table("t", save(ROWS), Aliases({"id": [], "key": []}))


def imported(*file):
    return lambda bank: run(bank, file, **CLASSIFIED)


def with_covariates(bank):
    add_items(bank.domain("L"), {"q1": 1})
    rows = [f"{n},{n % 2},{'ab'[n % 2]},{'cd'[n // 10]}" for n in range(20)]
    read(bank, "\n".join(["person,q1,group,stream", *rows]))


TWO_ROWS = table(*(SUM | {"id": id} for id in ("M0081111", "M0091111")))


@pytest.mark.parametrize(
    ("constant", "size", "use"),
    [
        ("imports.tables.limits.MAX_BYTES", len(as_csv(ROWS)), tabulated(as_csv)),
        ("imports.tables.limits.MAX_ROWS", 3, tabulated(as_xlsx)),
        ("imports.tables.limits.MAX_COLUMNS", 2, tabulated(as_csv)),
        ("imports.tables.limits.MAX_SHEET_CELLS", 6, tabulated(as_xlsx)),
        ("imports.items.table.MAX_ROWS", 2, imported(*TWO_ROWS)),
        ("imports.banks.collector.MAX_QUESTIONS", 2, imported("a.gift", GIFT)),
        ("imports.banks.MAX_TEXT", len(GIFT), imported("a.gift", GIFT)),
        ("imports.archives.MAX_XML", 4, lambda bank: parse_xml("a.xml", b"<a/>")),
        ("imports.responses.covariates.MAX_COVARIATES", 2, with_covariates),
        (
            "imports.deck_export.MAX_ITEMS",
            2,
            lambda bank: deck_export.select(OPERATOR, bank, latest_versions(bank)),
        ),
        (
            "loop.bulk.MAX_ITEMS",
            2,
            lambda bank: preview(OPERATOR, bank, latest_versions(bank), BulkChange(retire="Old")),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_large_limit_is_exact_when_it_is_lowered_to_a_sample(
    bank, maths, monkeypatch, constant, size, use
):
    make_items(maths, 2)
    monkeypatch.setattr(f"itembank.{constant}", size - 1)
    with undone(), pytest.raises(Refusal):
        use(bank)
    monkeypatch.setattr(f"itembank.{constant}", size)
    use(bank)


def test_a_table_may_span_two_hundred_million_cells():
    check_shape(20_000, 10_000)
    with pytest.raises(Refusal, match="200,000,000 cells"):
        check_shape(20_001, 10_000)


def test_imported_html_may_be_nested_two_hundred_deep(bank):
    def nested(depth):
        return "a.gift", f"[html]{'<b>' * depth}One?{'</b>' * depth} {{T}}\n"

    with pytest.raises(Refusal, match="nested more than 200"):
        run(bank, nested(201), **CLASSIFIED)
    assert run(bank, nested(200), **CLASSIFIED)["created"] == 1


def test_a_slide_may_have_as_many_squares_as_the_limit(monkeypatch):
    (deck := Deck()).item()
    options = len(deck.only().content.response.options)
    monkeypatch.setattr("itembank.imports.decks.markers.MAX_MARKERS", options)
    assert deck.only()
    monkeypatch.setattr("itembank.imports.decks.markers.MAX_MARKERS", options - 1)
    assert deck.kinds() == ["unclear_layout"]


def test_evidence_may_be_as_large_as_its_limit(bank):
    upload = ContentFile(bytes(25 * 2**20), "scan.pdf")
    assert add_evidence(OPERATOR, bank.rights.create(holder="A"), upload).size == 25 * 2**20
