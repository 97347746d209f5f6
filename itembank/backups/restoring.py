"""Restoring into an empty installation: to the backup's own migrations first, then upwards."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from itertools import product
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from django.core.exceptions import SuspiciousOperation, ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.models import BinaryField, Model
from django.utils.translation import gettext as _

from itembank import files
from itembank.accounts import audit
from itembank.accounts.actors import OPERATOR
from itembank.backups import archive
from itembank.backups.schema import Key, Schema, too_new
from itembank.backups.upgrading import apply_migrations, create_tables, migration_lock
from itembank.banks.models import Bank
from itembank.errors import Conflict, Refusal
from itembank.jobs.models import UNFINISHED, Job, State
from itembank.jobs.queue import end
from itembank.rows import insert


def restore(path: Path) -> dict[str, Any]:
    with archive.opened(path) as (source, manifest), migration_lock():
        schema, wanted = Schema(), set(manifest.migrations)
        if unknown := wanted - schema.known.keys():
            raise too_new(str(path), unknown)
        if schema.unknown or schema.holds_data():
            raise Conflict(
                _(
                    "This installation holds data, which a restore never overwrites. Restore into "
                    "a new ITEMBANK_HOME or an empty database."
                )
            )
        try:
            with _adding_files(source, manifest.files):
                _migrate_to(schema, wanted)
                _load_tables(source, manifest)
        except (DataError, IntegrityError, SuspiciousOperation, ValidationError, ValueError) as e:
            message = _("{path} cannot be restored, and nothing of it was kept: {cause}")
            raise Refusal(message.format(path=path, cause=e)) from e
        if not Schema().is_current:
            apply_migrations()
    _resume(manifest)
    return {"banks": list(Bank.objects.values_list("slug", flat=True)), **manifest.summary()}


@contextmanager
def _adding_files(source: ZipFile, names: list[str]) -> Iterator[None]:
    """Files that are there already stay: a new database may share the old one's storage."""
    added = []
    try:
        for name in names:
            with source.open(archive.file_path(name)) as content:
                if not default_storage.exists(name):
                    added.append(default_storage.save(name, File(content)))
                    continue
                with default_storage.open(name) as held:
                    if files.digest(held.chunks()) != files.digest(File(content).chunks()):
                        message = _("The storage holds another file {name}. Move it away first.")
                        raise Conflict(message.format(name=name))
        yield
    except BaseException:
        for name in added:
            default_storage.delete(name)
        raise


def _migrate_to(schema: Schema, wanted: set[Key]) -> None:
    if schema.applied != wanted:
        _drop_empty_tables(schema)
        create_tables(schema, wanted)


def _drop_empty_tables(schema: Schema) -> None:
    """Not every migration can be reversed."""
    if schema.is_blank:
        return
    with connection.schema_editor() as editor:
        for model in schema.all_models():
            table = editor.quote_name(model._meta.db_table)
            editor.execute(editor.sql_delete_table % {"table": table})
        schema.executor.recorder.flush()


def _load_tables(source: ZipFile, manifest: archive.Manifest) -> None:
    models = Schema().models()
    if strangers := manifest.tables.keys() - models.keys():
        raise ValueError(_("its migrations define no table {name}").format(name=min(strangers)))
    # Foreign keys are checked at the commit, so the tables may come in any order.
    with transaction.atomic(), connection.cursor() as cursor:
        for label, table in manifest.tables.items():
            with BufferedReader(source.open(archive.table_path(label))) as lines:  # type: ignore[type-var]
                _load_rows(models[label], table, archive.decode_rows(lines))
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
            cursor.execute(statement)


def _load_rows(model: type[Model], table: archive.Table, parts: Iterator[list[list[Any]]]) -> None:
    by_name = {field.attname: field for field in model._meta.local_fields}
    mismatch = _("the table {name} differs from its description").format(name=model._meta.label)
    if by_name.keys() != set(table.columns):
        raise ValueError(mismatch)
    fields = [by_name[name] for name in table.columns]
    binary = [(n, field) for n, field in enumerate(fields) if isinstance(field, BinaryField)]
    for rows in parts:
        for (n, field), row in product(binary, rows):
            row[n] = field.to_python(row[n])
        insert(model, " ".join(field.name for field in fields), rows)
    if model._base_manager.count() != table.rows:
        raise ValueError(mismatch)


@transaction.atomic
def _resume(manifest: archive.Manifest) -> None:
    unfinished = Job.objects.filter(state__in=UNFINISHED)
    unfinished.update(uploads=[])  # they are in no backup
    error = _("The job was unfinished in the backup that was restored. Start it again.")
    end(unfinished, State.FAILED, error=error)
    for bank in Bank.objects.all():
        audit.record(OPERATOR, bank, "restored", bank, backup_of=manifest.summary()["created_at"])
