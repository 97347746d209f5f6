import json
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pytest
from django.core.files.base import ContentFile
from django.core.management import CommandError
from django.db import IntegrityError

from itembank.accounts.actors import OPERATOR
from itembank.backups import archive, backing_up
from itembank.banks.models import Bank
from itembank.errors import Refusal
from itembank.imports.orders import responses_order
from itembank.items.models import Item
from itembank.jobs.models import Job
from itembank.jobs.queue import submit
from itembank.responses.models import Batch
from tests import services
from tests.backups.contents import contents
from tests.builders import make_items
from tests.installation import Installation, api_client, finished
from tests.samples import item_table, wide_answers


@pytest.fixture
def backup(committing, batch, command, tmp_path):
    command("backup", tmp_path / "first.zip")
    return tmp_path / "first.zip"


def rewritten(path, member, change):
    """A well-formed zip in which one member differs."""
    target = path.with_name("rewritten.zip")
    with ZipFile(path) as old, ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))
    return target


def test_a_restored_installation_holds_the_same_and_works(backup, empty, command, tmp_path):
    empty()
    assert command("restore", backup)["banks"] == ["main"]
    command("backup", tmp_path / "second.zip")
    assert contents(tmp_path / "second.zip") == contents(backup)
    assert command("verify")["files"] == 1
    assert len(command("items", "main", "--search", "sum")["items"]) == 3
    assert str(make_items(Bank.objects.get().domain("M"))[0]) == "M0041111"
    with pytest.raises(IntegrityError, match="frozen"):
        Batch.objects.update(name="changed")


def test_nothing_is_overwritten(backup, command):
    before = backup.read_bytes()
    with pytest.raises(CommandError, match="exists already"):
        command("backup", backup)
    with pytest.raises(CommandError, match="holds data"):
        command("restore", backup)
    assert (backup.read_bytes(), Item.objects.count()) == (before, 3)


def test_only_its_owner_can_read_a_backup(backup):
    assert backup.stat().st_mode & 0o077 == 0


def test_a_changed_byte_is_refused_or_does_not_matter(backup, tmp_path):
    data, whole, refused = backup.read_bytes(), contents(backup), 0
    for place in random.Random(1).sample(range(len(data)), 60):
        damaged = tmp_path / "damaged.zip"
        damaged.write_bytes(data[:place] + bytes([data[place] ^ 0x11]) + data[place + 1 :])
        try:
            with archive.opened(damaged):
                assert contents(damaged) == whole
        except Refusal:
            refused += 1
    assert refused > 20


def test_a_backup_that_cannot_be_restored_changes_nothing(backup, empty, command, settings):
    def later(text):
        manifest = json.loads(text)
        manifest["migrations"].append(["items", "9999_future"])
        return json.dumps(manifest)

    empty()
    for member, change, message in [
        ("manifest.json", later, "later version"),
        ("manifest.json", lambda text: text[:-9], "damaged"),
        ("tables/items.item.jsonl", lambda text: b"", "differs from its description"),
        ("tables/banks.bank.jsonl", lambda text: b"[77," + text.split(b",", 1)[1], "cannot be"),
    ]:
        with pytest.raises(CommandError, match=message):
            command("restore", rewritten(backup, member, change))
        assert not Bank.objects.exists()
        assert not [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]
    assert command("restore", backup)["files"] == 1


def test_a_waiting_upload_is_in_no_backup_and_its_job_fails_visibly(
    committing, bank, empty, command, tmp_path
):
    submit(OPERATOR, bank, responses_order(ContentFile(b"Kestrel", "a.csv")), foreground=True)
    assert command("backup", tmp_path / "b.zip")["files"] == 0
    empty()
    command("restore", tmp_path / "b.zip")
    assert "Start it again" in Job.objects.get(state="failed").error


def test_a_lost_file_is_reported_and_the_rest_is_backed_up(batch, storage, command, tmp_path):
    (storage / batch.file).unlink()
    with pytest.raises(CommandError, match=batch.file):
        command("backup", tmp_path / "b.zip")
    assert len(contents(tmp_path / "b.zip")["items.item"]) == 3


def test_a_file_that_is_erased_during_a_backup_starts_it_again(
    batch, storage, command, tmp_path, monkeypatch, django_capture_on_commit_callbacks
):
    def erase_first(target, name):
        monkeypatch.undo()
        with django_capture_on_commit_callbacks(execute=True):
            command("erase-persons", "main", "--batch", "batch")
        return backing_up._write_file(target, name)

    monkeypatch.setattr(backing_up, "_write_file", erase_first)
    command("backup", tmp_path / "b.zip")
    assert Batch.objects.get().file in contents(tmp_path / "b.zip")


@pytest.mark.services
def test_a_backup_taken_during_imports_goes_to_postgresql_and_back(tmp_path):
    def place(name, **settings):
        (tmp_path / name).mkdir()
        return Installation(tmp_path / name, **settings)

    def back_up_while_busy(installation, token, path, first_month):
        stop = threading.Event()

        def keep_importing(api):
            for n in range(first_month, first_month + 1000):
                table = wide_answers(persons=3).replace("p1-", f"q{n}-")
                job = api.post("batches/", files={"file": ("a.csv", table)}).json()["id"]
                assert finished(api, job)["state"] == "done"
                started.set()
                if stop.is_set():
                    return

        started = threading.Event()
        with installation.serving() as server, api_client(server, token, "main") as api:
            with ThreadPoolExecutor() as pool:
                importing = pool.submit(keep_importing, api)
                try:
                    services.wait_until(lambda: started.is_set() or importing.done())
                    installation.json("backup", path)
                finally:
                    stop.set()
            importing.result()
        held = contents(path)
        batches = len(held["responses.batch"])
        assert len(held["responses.batchitem"]) == 10 * batches > 0
        assert sum("batch_id" in job["result"] for job in held["jobs.job"]) == batches
        return {name: rows for name, rows in held.items() if name != "jobs.job"}

    first = place("first")
    first.json("create-bank", "main")
    (tmp_path / "items.csv").write_text(
        item_table().replace(",key", ",key,status").replace(",A\n", ",A,approved\n") + ",approved"
    )
    first.json("import-items", "main", tmp_path / "items.csv")
    token = first.administrator_token()
    before = back_up_while_busy(first, token, tmp_path / "1.zip", 0)
    with services.postgres() as database:
        second = place("second", DATABASE_URL=database)
        second.json("restore", tmp_path / "1.zip")
        after = back_up_while_busy(second, token, tmp_path / "2.zip", 1000)
    for name in ("items.itemversion", "banks.bank", before["responses.batch"][0]["file"]):
        assert after[name] == before[name]
    third = place("third")
    third.json("restore", tmp_path / "2.zip")
    assert third.json("verify")["files"] == len(after["responses.batch"])
