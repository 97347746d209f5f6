"""Running an item import as a command does."""

import csv
import io

import pytest
from django.core.files.base import ContentFile

from itembank.accounts.actors import OPERATOR
from itembank.banks.permissions import Can
from itembank.errors import Refusal
from itembank.items.lookup import find_version
from itembank.jobs.queue import Order
from itembank.jobs.work import run_now

CLASSIFIED = {"domain": "M", "subdomain": "1", "demand": "1"}
SUM = {
    "id": "M0011111",
    "title": "A sum",
    "question": "What is 2 + 2?",
    "option_a": "three",
    "option_b": "four",
    "option_c": "five",
    "key": "B",
}
RASCH = {"model": "rasch", "D": 1, "b": 0.5}


def table(*rows, name="items.csv"):
    text = io.StringIO()
    writer = csv.DictWriter(text, list({column: None for row in rows for column in row}))
    writer.writeheader()
    writer.writerows(rows)
    return name, text.getvalue().encode()


def run(bank, *files, actor=OPERATOR, **options):
    """A file is a path, or a name with bytes or text."""
    pairs = [file if isinstance(file, tuple) else (file.name, file.read_bytes()) for file in files]
    uploads = [
        ContentFile(data.encode() if isinstance(data, str) else data, name) for name, data in pairs
    ]
    return run_now(actor, bank, Order("import_items", "Import", Can.WRITE, options, uploads))


def counts(result):
    return result["created"], result["updated"], result["unchanged"]


def problem_of(bank, *files, **options):
    """The one problem for which the import is refused."""
    with pytest.raises(Refusal) as refusal:
        run(bank, *files, **options)
    (problem,) = refusal.value.details["problems"]
    assert problem["message"] in str(refusal.value)
    return problem


def imported(bank, row, **options):
    """The version that a table of one row gives."""
    return find_version(bank, run(bank, table(row), **options)["items"][0]["id"])
