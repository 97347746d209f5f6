import errno
import os
import threading

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.management import CommandError
from django.db import connection, transaction

from itembank import files
from itembank.backups.leftovers import clear_leftovers
from itembank.backups.verifying import verify
from itembank.errors import DiskFull, Refusal
from tests.builders import make_items, simulate_batch


def test_missing_altered_and_orphaned_files_are_named(maths, storage, command):
    items = make_items(maths, 2)
    gone, altered = (simulate_batch(items, 0, 9, seed=n, name=f"b{n}") for n in (1, 2))
    assert command("verify")["files"] == 2
    (storage / gone.file).unlink()
    (storage / altered.file).write_bytes((storage / altered.file).read_bytes()[::-1])
    (storage / "batches/stray").write_text("?")
    with pytest.raises(CommandError) as refusal:
        command("verify")
    assert str(refusal.value).splitlines()[1:] == [
        f"  missing: {gone.file}, of batch {gone.pk}",
        f"  altered: {altered.file}, of batch {altered.pk}",
        "  orphaned: batches/stray",
    ]
    for batch, fault in ((gone, "missing"), (altered, "damaged")):
        with pytest.raises(Refusal, match=fault):
            files.read(batch.file)


def test_every_column_named_like_a_file_is_a_stored_file():
    fields = [field for model in apps.get_models() for field in model._meta.fields]
    named = [f for f in fields if f.name == "file" or f.name.endswith("_file")]
    assert [f for f in named if not isinstance(f, files.StoredFile)] == []


def test_only_the_files_of_a_transaction_that_never_ended_are_cleared(batch, storage, settings):
    with transaction.atomic(), files.all_or_none() as save:
        left = [save(name, ContentFile(b"x")) for name in ("runs/1/a.json", "uploads/b")]
    (storage / "runs/stray").write_text("from another database")
    clear_leftovers()
    assert verify()["unsettled"] == left
    settings.LEFTOVER_SECONDS = 0
    clear_leftovers()
    kept = {str(path.relative_to(storage)) for path in storage.rglob("*") if path.is_file()}
    assert kept == {batch.file, "runs/stray"}


@pytest.mark.postgresql  # SQLite has one writer at a time
def test_the_files_of_a_slow_transaction_are_not_cleared(committing, storage, settings):
    def elsewhere():
        clear_leftovers()
        connection.close()

    settings.LEFTOVER_SECONDS = 0
    with files.all_or_none() as save, transaction.atomic():
        name = save("runs/1/a.json", ContentFile(b"x"))
        (thread := threading.Thread(target=elsewhere)).start()
        thread.join()
        assert files.read(name) == b"x"


def test_a_full_disk_is_named_and_leaves_no_part_of_a_file(db, storage, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(DiskFull), files.all_or_none() as save:
        save("uploads/a", ContentFile(b"x"))
        monkeypatch.setattr(os, "fsync", full)
        save("uploads/b", ContentFile(b"x"))
    assert not list(storage.glob("uploads/*"))
