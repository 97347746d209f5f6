"""Reading and writing any number of rows, past the databases' limits on a query's values."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from operator import attrgetter
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, models

T = TypeVar("T")
_VALUES = 30_000  # SQLite takes 32,766 in one query
_AS_THEY_ARE = (models.IntegerField, models.CharField, models.TextField, models.ForeignKey)


def batches(values: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(values)
    while batch := list(islice(rest, size)):
        yield batch


@models.ForeignObject.register_lookup
@models.Field.register_lookup
class Among(models.Lookup):
    """`pk__among=keys` is `pk__in` for any number of integers or texts, sent as one value."""

    lookup_name = "among"

    def get_prep_lookup(self) -> list[int | str]:
        return list(self.rhs)

    def as_sqlite(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        column, values = self.process_lhs(compiler, connection)
        return f"{column} IN (SELECT value FROM json_each(%s))", [*values, json.dumps(self.rhs)]

    def as_postgresql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        column, values = self.process_lhs(compiler, connection)
        return f"{column} = ANY(%s)", [*values, self.rhs]


def insert(
    model: type[models.Model], names: str, rows: Iterable[Sequence[Any]], /, **same: Any
) -> None:
    """`bulk_create` without an object for each row, which makes it several times as fast.

    Each row has a value for each of the fields in `names`, and a key for a relation. The other
    fields take their value from `same`, or their default.
    """
    sample = model(**same)
    varying = names.split()
    constant = {
        field.name: field.pre_save(sample, True)
        for field in _own_fields(model)
        if field.name not in varying
    }
    tail = tuple(constant.values())
    _insert(model, [*varying, *constant], ((*row, *tail) for row in rows))


def create(objects: Sequence[models.Model]) -> None:
    """The same for objects, which get their keys. What they refer to has its key already."""
    if not objects:
        return
    model = type(objects[0])
    fields = _own_fields(model)
    stamped = [field for field in fields if getattr(field, "auto_now_add", False)]
    for field in stamped:
        now = field.pre_save(objects[0], True)
        for each in objects:
            setattr(each, field.attname, now)
    rows = map(attrgetter(*(field.attname for field in fields)), objects)
    keys = _insert(model, [field.name for field in fields], rows, returning=True)
    for each, key in zip(objects, keys, strict=True):
        each.pk, each._state.adding, each._state.db = key, False, DEFAULT_DB_ALIAS


def _own_fields(model: type[models.Model]) -> list[models.Field]:
    return [field for field in model._meta.concrete_fields if not field.primary_key]


def _insert(
    model: type[models.Model],
    names: list[str],
    rows: Iterable[Sequence[Any]],
    *,
    returning: bool = False,
) -> list[int]:
    connection = connections[DEFAULT_DB_ALIAS]
    keys: list[int] = []
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    target = f"{model._meta.db_table} ({columns})"
    slots = f"({', '.join(['%s'] * len(fields))})"
    with connection.cursor() as cursor:
        for batch in batches(rows, _VALUES // len(fields)):
            values = map(partial(_prepared, connection), fields, zip(*batch, strict=True))
            prepared = zip(*values, strict=True)
            if connection.vendor == "postgresql" and not returning:
                # psycopg spends longer on a query's placeholders than the server on its rows.
                with (
                    connection.wrap_database_errors,
                    cursor.copy(f"COPY {target} FROM STDIN") as copy,
                ):
                    for row in prepared:
                        copy.write_row(row)
                continue
            cursor.execute(
                f"INSERT INTO {target} "
                f"VALUES {', '.join([slots] * len(batch))}{' RETURNING id' * returning}",
                list(chain.from_iterable(prepared)),
            )
            if returning:  # keys rise with the rows, but may be returned in any order
                keys += sorted(key for (key,) in cursor.fetchall())
    return keys


def _prepared(connection: Any, field: models.Field, column: Sequence[Any]) -> Iterable[Any]:
    if isinstance(field, _AS_THEY_ARE):
        return column
    distinct = {id(value): value for value in column}
    prepared = {key: field.get_db_prep_save(value, connection) for key, value in distinct.items()}
    return [prepared[id(value)] for value in column]
