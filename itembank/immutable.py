"""Rows that the database itself refuses to change.

The triggers are put in place after every `migrate` and not by a migration, because SQLite drops a
table's triggers whenever Django rebuilds it.
"""

from collections.abc import Iterator
from typing import Any, ClassVar

from django.apps import apps
from django.db import connections, models

MESSAGE = "this record is frozen"


class Immutable(models.Model):
    """Append-only, unless a subclass narrows the rule."""

    frozen_when: ClassVar[str] = "TRUE"  # SQL on the row OLD
    still_changeable: ClassVar[tuple[str, ...]] = ()
    deletable: ClassVar[bool] = False  # where foreign keys protect every row that matters

    class Meta:
        abstract = True


def install_triggers(using: str = "default", **_: Any) -> None:
    drop_triggers(using)
    connection = connections[using]
    sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        if not sqlite:
            cursor.execute(
                "CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS "
                f"$$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = '{MESSAGE}'; END $$"
            )
        refuse = (
            f"BEGIN SELECT RAISE(ABORT, '{MESSAGE}'); END"
            if sqlite
            else "EXECUTE FUNCTION refuse_change()"
        )
        for model, table in _tables(using):
            changed = " OR ".join(
                f'OLD."{field.column}" {"IS NOT" if sqlite else "IS DISTINCT FROM"} '
                f'NEW."{field.column}"'
                for field in model._meta.fields
                if field.name not in model.still_changeable
            )
            conditions = {"update": f"({model.frozen_when}) AND ({changed})"}
            if not model.deletable:
                conditions["delete"] = model.frozen_when
            for event, condition in conditions.items():
                cursor.execute(
                    f"CREATE TRIGGER {table}_no_{event} BEFORE {event} ON {table} "
                    f"FOR EACH ROW WHEN ({condition}) {refuse}"
                )


def drop_triggers(using: str = "default", **_: Any) -> None:
    connection = connections[using]
    with connection.cursor() as cursor:
        for _model, table in _tables(using):
            on_table = "" if connection.vendor == "sqlite" else f" ON {table}"
            for event in ("update", "delete"):
                cursor.execute(f"DROP TRIGGER IF EXISTS {table}_no_{event}{on_table}")


def _tables(using: str) -> Iterator[tuple[type[Immutable], str]]:
    existing = connections[using].introspection.table_names()
    for model in apps.get_models():
        if issubclass(model, Immutable) and model._meta.db_table in existing:
            yield model, model._meta.db_table
