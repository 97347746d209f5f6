"""Every version opens the bank that each earlier one stored. See make_stored.py."""

import json
from importlib.metadata import version

import pytest

from itembank.accounts.models import User
from tests.backups.make_stored import STORED

# Later versions may add keys.
FACTS = ("id", "version", "title", "status", "format", "text", "options", "key", "parameters")


def test_this_version_has_a_stored_bank():
    assert (STORED / f"{version('itembank')}.zip").exists()


@pytest.mark.parametrize("backup", sorted(STORED.glob("*.zip")), ids=lambda path: path.stem)
def test_a_stored_bank_opens_with_all_that_it_held(backup, committing, command, client, tmp_path):
    then = json.loads(backup.with_suffix(".json").read_text())
    restored = command("restore", backup)
    assert command("verify")["files"] == restored["files"]
    now = command("items", "demo")["items"]
    for old, new in zip(then["items"], now, strict=True):
        assert [new[fact] for fact in FACTS] == [old[fact] for fact in FACTS]
    command("export", "demo", "--release", "first-pool", "--format", "qti3", "--out", tmp_path)
    client.force_login(User.objects.create(username="root", is_superuser=True))
    api = "/api/banks/demo"
    releases, batches, runs = (
        client.get(f"{api}/{name}/").json()["results"] for name in ("releases", "batches", "runs")
    )
    assert {release["name"]: release["checksum"] for release in releases} == then["releases"]
    assert {batch["name"]: batch["responses"] for batch in batches} == then["responses"]
    assert {client.get(f"{api}/runs/{run['run']}/").status_code for run in runs} == {200}
