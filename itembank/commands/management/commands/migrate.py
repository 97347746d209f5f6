from typing import Any

from django.core.management import CommandError
from django.core.management.commands import migrate
from django.db import OperationalError

from itembank.backups.schema import Schema
from itembank.backups.upgrading import create_tables, migration_lock, prepare_to_migrate
from itembank.errors import Refusal


class Command(migrate.Command):
    help = "Bring the database up to this version, as any other command does when needed."

    def handle(self, *args: Any, **options: Any) -> None:
        with migration_lock():
            try:
                prepare_to_migrate(schema := Schema())
            except (Refusal, OSError, OperationalError) as error:
                raise CommandError(error) from error
            special = ("app_label", "plan", "check_unapplied", "fake", "fake_initial", "prune")
            if schema.is_blank and not any(options[name] for name in special):
                create_tables(schema, schema.known)
            super().handle(*args, **options)
