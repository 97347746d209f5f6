"""The parts of the promises in docs/operators.md that belong to no single subject."""

import re
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest
from django.db import OperationalError, connection

from itembank.items.models import IssuedId, Item
from itembank.jobs.models import Job
from tests.imports.banks.files import PNG
from tests.imports.items.importing import CLASSIFIED, RASCH, SUM, run, table

ROOT = Path(__file__).parents[1]


class FailingWrite:
    """Fails the statement of that number among those that write anything but the job's row."""

    def __init__(self, number):
        self.left = number

    def __call__(self, execute, sql, *rest):
        if sql.startswith(("INSERT", "UPDATE", "DELETE")) and Job._meta.db_table not in sql:
            self.left -= 1
            if self.left == 0:
                raise OperationalError("disk I/O error")
        return execute(sql, *rest)


def test_an_import_changes_nothing_whichever_write_fails(bank):
    file = table(SUM | RASCH, SUM | {"id": "M0021111", "source": "A study"})
    for number in count(1):
        with connection.execute_wrapper(failing := FailingWrite(number)), suppress(Exception):
            run(bank, file)
        if failing.left > 0:
            break
        assert (Item.objects.count(), IssuedId.objects.count()) == (0, 0), number
        assert not bank.audit.filter(subject_type="itemversion").exists()
    assert (number > 5, Item.objects.count()) == (True, 2)


def test_an_upload_fetches_no_address_and_reads_no_file_that_it_names(bank, monkeypatch, tmp_path):
    calls = []
    for name in ("socket.socket.connect", "socket.getaddrinfo"):
        monkeypatch.setattr(name, lambda *arguments, **_: calls.append(arguments))
    (private := tmp_path / "private.png").write_bytes(PNG)
    sources = ["http://pictures.invalid/a.png", private.as_uri(), private]
    html = "".join(f'<img src="{source}">' for source in sources)
    question = (
        '<quiz><question type="essay"><questiontext format="html">'
        f"<text><![CDATA[Describe {html}]]></text></questiontext></question></quiz>"
    )
    assert run(bank, ("a.xml", question), placeholders=True, **CLASSIFIED)["created"] == 1
    assert (calls, bank.media.count()) == ([], 0)


@pytest.mark.parametrize("heading", ["Promises", "Limits"])
def test_every_test_that_the_manual_names_exists(heading):
    page = (ROOT / "docs/operators.md").read_text(encoding="utf-8")
    section = page.partition(f"\n### {heading}\n")[2].partition("\n#")[0]
    named = re.findall(r"`(tests/[\w/.]+)(?:::(\w+))?`", section)
    assert named
    assert [(file, name) for file, name in named if name not in (ROOT / file).read_text()] == []
