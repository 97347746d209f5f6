"""The database's tables as its applied migrations define them, which may be an older version's."""

import pkgutil
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

from django.apps import apps
from django.db import connection, transaction
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.migrations.state import ProjectState
from django.db.models import Model
from django.utils.translation import gettext as _

from itembank.errors import Refusal, some
from itembank.files import StoredFile

Key = tuple[str, str]
LEFT_OUT = {
    # Made anew by `migrate`, or referring to those that are.
    *("contenttypes.contenttype", "auth.permission"),
    *("auth.group_permissions", "accounts.user_user_permissions"),
    # Short-lived, and holding sign-ins or people's names.
    *("sessions.session", "imports.pendingimport", "imports.previewentry"),
}


class Schema:
    """Read when it is made."""

    def __init__(self) -> None:
        self.executor = MigrationExecutor(connection)
        loader = self.executor.loader
        plan = self.executor.migration_plan(loader.graph.leaf_nodes(), clean_start=True)
        self.known: dict[Key, Migration] = {(m.app_label, m.name): m for m, _back in plan}
        self.applied = {key for key in self.known if key in loader.applied_migrations}
        self.unknown = {
            key
            for key in loader.applied_migrations
            if key[0] in loader.migrated_apps and key not in loader.disk_migrations
        }

    @property
    def is_current(self) -> bool:
        return len(self.applied) == len(self.known)

    @property
    def is_blank(self) -> bool:
        return not self.applied and not self.unknown

    def all_models(self, after: Container[Key] | None = None) -> list[type[Model]]:
        """As they are now, or would be after just these migrations."""
        state = ProjectState(real_apps=self.executor.loader.unmigrated_apps)
        for key, migration in self.known.items():
            if key in (self.applied if after is None else after):
                migration.mutate_state(state, preserve=False)
        models = state.apps.get_models(include_auto_created=True)
        return [model for model in models if model._meta.managed and not model._meta.proxy]

    def models(self) -> dict[str, type[Model]]:
        """Those that a backup holds, by label."""
        labelled = {model._meta.label_lower: model for model in self.all_models()}
        return {label: labelled[label] for label in sorted(labelled.keys() - LEFT_OUT)}

    def holds_data(self) -> bool:
        return any(model._base_manager.exists() for model in self.models().values())


def applied_are_those_on_disk() -> bool:
    """By file names, since loading the migrations would slow every command down."""
    on_disk = set()
    for app in apps.get_app_configs():
        package = MigrationLoader.migrations_module(app.label)[0]
        if package and (found := find_spec(package)):
            modules = pkgutil.iter_modules(found.submodule_search_locations)
            on_disk |= {(app.label, module.name) for module in modules}
    return on_disk == MigrationRecorder(connection).applied_migrations().keys()


def too_new(what: str, migrations: Iterable[Key]) -> Refusal:
    message = _(
        "{what} comes from a later version of itembank, which has the migrations {names}. "
        "Install that version or a newer one."
    )
    return Refusal(message.format(what=what, names=some(sorted(map(".".join, migrations)), 3)))


def named_files(models: Iterable[type[Model]]) -> dict[str, str]:
    """Each kept file, and the row that names it."""
    return {
        name: f"{model._meta.model_name} {pk}"
        for model in models
        for field in model._meta.fields
        if isinstance(field, StoredFile)
        for pk, name in model._base_manager.values_list("pk", field.name)
        if name
    }


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads see one moment, and hold up no writer."""
    database: Any = connection
    database.ensure_connection()
    if database.in_atomic_block:
        yield
    elif database.vendor == "sqlite":
        usual, database.transaction_mode = database.transaction_mode, "DEFERRED"
        try:
            with transaction.atomic():
                yield
        finally:
            database.transaction_mode = usual
    else:
        with transaction.atomic(), database.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
