"""Writing a backup while the installation is in use."""

import os
import tempfile
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import msgspec
from django.core.files import File
from django.core.files.storage import default_storage
from django.db.models import Model
from django.utils import timezone
from django.utils.translation import gettext as _

from itembank import files
from itembank.backups import archive
from itembank.backups.schema import Schema, named_files, snapshot
from itembank.errors import Conflict


def write_backup(path: Path) -> dict[str, Any]:
    """`damaged` names files that were missing or altered. They keep nothing else from a backup."""
    if path.exists():
        raise Conflict(_("{path} exists already. Choose a new name.").format(path=path))
    if not path.parent.is_dir():
        raise Conflict(_("There is no folder {path}.").format(path=path.parent))
    schema = Schema()
    models = schema.models()
    # Under another name until it is whole, so that no one takes half a backup for a backup.
    with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=path.parent) as folder:
        unfinished = Path(folder, path.name)
        unfinished.touch(mode=0o600)
        while True:
            with unfinished.open("wb") as file:
                manifest, damaged = _write(file, schema, models)
                file.flush()
                os.fsync(file.fileno())
            # Otherwise someone removed a file after the snapshot, and a new one is needed.
            if not damaged or damaged <= named_files(models.values()).keys():
                break
        unfinished.rename(path)
    return {"file": str(path), **manifest.summary(), "damaged": sorted(damaged)}


def _write(
    file: IO[bytes], schema: Schema, models: dict[str, type[Model]]
) -> tuple[archive.Manifest, set[str]]:
    with ZipFile(file, "w", ZIP_DEFLATED) as target:
        with snapshot():
            now = timezone.now()
            tables = {label: _write_table(target, label, model) for label, model in models.items()}
            names = sorted(named_files(models.values()))
        intact = {name: _write_file(target, name) for name in names}
        held = [name for name in names if intact[name] is not None]
        manifest = archive.Manifest(
            archive.FORMAT, version("itembank"), now, sorted(schema.applied), tables, held
        )
        target.writestr(archive.MANIFEST, msgspec.json.encode(manifest))
    return manifest, {name for name in names if not intact[name]}


def _write_table(target: ZipFile, label: str, model: type[Model]) -> archive.Table:
    table = archive.Table([field.attname for field in model._meta.local_fields], 0)
    with target.open(archive.table_path(label), "w", force_zip64=True) as lines:
        for row in model._base_manager.order_by("pk").values_list(*table.columns).iterator():
            lines.write(archive.encode_row(row))
            table.rows += 1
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
