"""Bringing the database up to this version."""

from collections.abc import Collection

from django.conf import settings
from django.core.management import call_command
from django.core.management.commands import migrate
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext as _
from filelock import FileLock

from itembank.backups.backing_up import write_backup
from itembank.backups.schema import Key, Schema, applied_are_those_on_disk, too_new
from itembank.items import search


def upgrade() -> None:
    with migration_lock():
        if applied_are_those_on_disk():
            return
        if not (schema := Schema()).is_current or schema.unknown:
            prepare_to_migrate(schema)
            apply_migrations()


def prepare_to_migrate(schema: Schema) -> None:
    """Nobody looks after an embedded database, so it is backed up. If that fails, it stays."""
    if schema.unknown:
        raise too_new(_("The database"), schema.unknown)
    if connection.vendor == "sqlite" and not schema.is_current and schema.holds_data():
        folder = settings.HOME / "backups"
        folder.mkdir(mode=0o700, exist_ok=True)
        write_backup(folder / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.zip")


def apply_migrations() -> None:
    if (schema := Schema()).is_blank:
        create_tables(schema, schema.known)
    else:
        call_command(migrate.Command(), verbosity=0, skip_checks=True)


def create_tables(schema: Schema, migrations: Collection[Key]) -> None:
    """In a blank database, as the migrations leave them. Replaying takes ten times as long."""
    recorder = schema.executor.recorder
    recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for model in schema.all_models(migrations):
            if not model._meta.auto_created:  # those come with the model that they belong to
                editor.create_model(model)
        recorder.migration_qs.bulk_create(
            recorder.Migration(app=app, name=name) for app, name in migrations
        )
        if len(migrations) == len(schema.known):
            emit_post_migrate_signal(0, False, connection.alias)
        else:
            search.install_index()  # it learns of rows as they are inserted


def migration_lock() -> FileLock:
    return FileLock(settings.HOME / "migrate.lock")
