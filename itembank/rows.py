"""Reading and writing any number of rows, past the databases' limits on a query's values."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import attrgetter
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections, models

T = TypeVar("T")
Row = tuple[Any, ...]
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
        field, wanted = self.lhs.output_field, self.rhs
        if isinstance(field := getattr(field, "target_field", field), models.IntegerField):
            # As text, the array takes the column's type. Only then is it hashed, and not read
            # through for each row.
            low, high = connection.ops.integer_field_range(field.get_internal_type())
            wanted = f"{{{','.join([str(key) for key in wanted if low <= key <= high])}}}"
        return f"{column} = ANY(%s)", [*values, wanted]


def insert(
    model: type[models.Model], names: str, rows: Iterable[Sequence[Any]], /, **same: Any
) -> None:
    """`bulk_create` without an object for each row, which makes it several times as fast.

    Each row has a value for each of the fields in `names`, and a key for a relation. The other
    fields take their value from `same`, or their default.
    """
    sample, varying = model(**same), names.split()
    constant = [field for field in _own_fields(model) if field.name not in varying]
    tail = tuple(
        field.get_db_prep_save(field.pre_save(sample, True), connection) for field in constant
    )
    fields: list[Any] = [model._meta.get_field(name) for name in varying]
    write = _copy if connection.vendor == "postgresql" else _insert
    for batch in batches(rows, _VALUES // len(fields + constant)):
        write(fields + constant, [row + tail for row in _prepared(fields, batch)])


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
    values_of = attrgetter(*(field.attname for field in fields))
    for batch in batches(objects, _VALUES // len(fields)):
        rows = list(_prepared(fields, map(values_of, batch)))
        if connection.vendor == "postgresql":
            keys = _next_keys(model, len(rows))
            keyed = [(key, *row) for key, row in zip(keys, rows, strict=True)]
            _copy([model._meta.pk, *fields], keyed)
        else:
            keys = _insert(fields, rows, returning=True)
        for each, key in zip(batch, keys, strict=True):
            each.pk, each._state.adding, each._state.db = key, False, DEFAULT_DB_ALIAS


def _own_fields(model: type[models.Model]) -> list[models.Field]:
    return [field for field in model._meta.concrete_fields if not field.primary_key]


def _insert(fields: list[models.Field], rows: list[Row], *, returning: bool = False) -> list[int]:
    slots = f"({', '.join(['%s'] * len(fields))})"
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {_target(fields)} "
            f"VALUES {', '.join([slots] * len(rows))}{' RETURNING id' * returning}",
            list(chain.from_iterable(rows)),
        )
        # Keys rise with the rows, but may be returned in any order.
        return sorted(key for (key,) in cursor.fetchall())


def _copy(fields: list[models.Field], rows: list[Row]) -> None:
    """psycopg spends longer on a query's placeholders than the server on its rows."""
    with (
        connection.cursor() as cursor,
        connection.wrap_database_errors,
        cursor.copy(f"COPY {_target(fields)} FROM STDIN") as copy,
    ):
        for row in rows:
            copy.write_row(row)


def _next_keys(model: type[models.Model], count: int) -> list[int]:
    """COPY returns none, so they are drawn beforehand."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT nextval((SELECT pg_get_serial_sequence(%s, 'id')::regclass)) "
            "FROM generate_series(1, %s)",
            [model._meta.db_table, count],
        )
        return [key for (key,) in cursor.fetchall()]


def _target(fields: list[models.Field]) -> str:
    columns = ", ".join(f'"{field.column}"' for field in fields)
    return f"{fields[0].model._meta.db_table} ({columns})"


def _prepared(fields: list[models.Field], rows: Iterable[Sequence[Any]]) -> Iterator[Row]:
    return zip(*map(_column, fields, zip(*rows, strict=True)), strict=True)


def _column(field: models.Field, values: Sequence[Any]) -> Iterable[Any]:
    if isinstance(field, _AS_THEY_ARE):
        return values
    database = connections[DEFAULT_DB_ALIAS]  # `connection` would look it up for each value
    distinct = {id(value): value for value in values}
    prepared = {key: field.get_db_prep_save(value, database) for key, value in distinct.items()}
    return [prepared[id(value)] for value in values]
