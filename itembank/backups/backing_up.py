"""Writing a backup while the installation is in use."""

import os
import tempfile
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import msgspec
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Model
from django.utils import timezone
from django.utils.translation import gettext as _

from itembank import files
from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.accounts.models import AuditEntry
from itembank.accounts.users import require_administrator
from itembank.backups import archive
from itembank.backups.schema import Schema, named_files, snapshot
from itembank.banks.models import Bank
from itembank.errors import Conflict
from itembank.rows import batches

ROWS_AT_ONCE = 100  # one that holds the result of a large analysis takes megabytes
Progress = Callable[[float], None]


def back_up(actor: Actor, path: Path) -> dict[str, Any]:
    require_administrator(actor)
    return audited(actor, write_backup(path))


def last_backup() -> AuditEntry | None:
    return AuditEntry.objects.filter(subject_type="bank", verb="backed up").order_by("pk").last()


def write_backup(path: Path) -> dict[str, Any]:
    """`damaged` names files that were missing or altered. They keep nothing else from a backup."""
    if path.exists():
        raise Conflict(_("{path} exists already. Choose a new name.").format(path=path))
    if not path.parent.is_dir():
        raise Conflict(_("There is no folder {path}.").format(path=path.parent))
    # Under another name until it is whole, so that no one takes half a backup for a backup.
    with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=path.parent) as folder:
        unfinished = Path(folder, path.name)
        unfinished.touch(mode=0o600)
        with unfinished.open("wb") as file:
            result = write_archive(file)
            file.flush()
            os.fsync(file.fileno())
        unfinished.rename(path)
    return {"file": str(path), **result}


@transaction.atomic
def audited(actor: Actor, result: dict[str, Any]) -> dict[str, Any]:
    for bank in Bank.objects.all():
        audit.record(actor, bank, "backed up", bank, damaged_files=len(result["damaged"]))
    return result


def write_archive(file: IO[bytes], progress: Progress = lambda _done: None) -> dict[str, Any]:
    """`progress` is also called inside a transaction that may only read."""
    schema = Schema()
    models = schema.models()
    while True:
        manifest, damaged = _write(file, schema, models, progress)
        if not damaged or damaged <= named_files(models.values()).keys():
            return {**manifest.summary(), "damaged": sorted(damaged)}
        # Someone removed a file after the snapshot, so a new one is needed.
        file.seek(0)
        file.truncate()


def _write(
    file: IO[bytes], schema: Schema, models: dict[str, type[Model]], progress: Progress
) -> tuple[archive.Manifest, set[str]]:
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as target:
        with snapshot():
            now = timezone.now()
            names = sorted(named_files(models.values()))
            rows = sum(model._base_manager.count() for model in models.values())
            advance = _counting(rows + ROWS_AT_ONCE * len(names), progress)
            tables = {
                label: _write_table(target, label, models[label], advance) for label in models
            }
        intact = {}
        for name in names:
            intact[name] = _write_file(target, name)
            advance(ROWS_AT_ONCE)
        held = [name for name in names if intact[name] is not None]
        manifest = archive.Manifest(
            archive.FORMAT, version("itembank"), now, sorted(schema.applied), tables, held
        )
        target.writestr(archive.MANIFEST, msgspec.json.encode(manifest))
    return manifest, {name for name in names if not intact[name]}


def _counting(total: int, progress: Progress) -> Callable[[int], None]:
    """In rows. A file counts as one portion of them."""
    done = 0

    def advance(rows: int) -> None:
        nonlocal done
        done += rows
        progress(done / total)

    return advance


def _write_table(
    target: ZipFile, label: str, model: type[Model], advance: Callable[[int], None]
) -> archive.Table:
    table = archive.Table([field.attname for field in model._meta.local_fields], 0)
    rows = model._base_manager.order_by("pk").values_list(*table.columns).iterator(ROWS_AT_ONCE)
    with target.open(archive.table_path(label), "w", force_zip64=True) as lines:
        for some in batches(rows, ROWS_AT_ONCE):
            lines.write(b"".join(map(archive.encode_row, some)))
            table.rows += len(some)
            advance(len(some))
    return table


def _write_file(target: ZipFile, name: str) -> bool | None:
    """Whether it is intact, or None if it is missing. Most are compressed already."""
    try:
        source = default_storage.open(name)
    except FileNotFoundError:
        return None
    with source, target.open(ZipInfo(archive.file_path(name)), "w", force_zip64=True) as copy:
        return files.is_intact(name, _copying(source, copy))


def _copying(source: File, copy: IO[bytes]) -> Iterator[bytes]:
    for chunk in source.chunks():
        copy.write(chunk)
        yield chunk
