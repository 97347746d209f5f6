from typing import Any

from django.core.management import CommandError
from django.core.management.commands import migrate

from itembank.backups.schema import Schema
from itembank.backups.upgrading import migration_lock, prepare_to_migrate
from itembank.errors import Refusal


class Command(migrate.Command):
    help = "Bring the database up to this version, as any other command does when needed."

    def handle(self, *args: Any, **options: Any) -> None:
        with migration_lock():
            try:
                prepare_to_migrate(Schema())
            except (Refusal, OSError) as error:
                raise CommandError(error) from error
            super().handle(*args, **options)
