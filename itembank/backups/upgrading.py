"""Bringing the database up to this version."""

from django.conf import settings
from django.core.management import call_command
from django.core.management.commands import migrate
from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext as _
from filelock import FileLock

from itembank.backups.backing_up import write_backup
from itembank.backups.schema import Schema, too_new


def upgrade() -> None:
    with migration_lock():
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
    call_command(migrate.Command(), verbosity=0, skip_checks=True)


def migration_lock() -> FileLock:
    return FileLock(settings.HOME / "migrate.lock")
