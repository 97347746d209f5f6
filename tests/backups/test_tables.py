import pytest
from django.db import connection

from itembank.backups.restoring import _drop_empty_tables
from itembank.backups.schema import Schema
from itembank.backups.upgrading import create_tables
from itembank.items import search


def described():
    look, found = connection.introspection, {}
    with connection.cursor() as cursor:
        for table in look.table_names():
            columns = look.get_table_description(cursor, table)
            found[table] = (
                sorted((each.name, each.type_code, each.null_ok) for each in columns),
                sorted(map(str, look.get_constraints(cursor, table).values())),
            )
    return found


@pytest.mark.slow
def test_a_new_database_has_the_tables_that_replaying_the_migrations_makes(committing):
    created = described()
    try:
        _drop_empty_tables(Schema())
        executor = Schema().executor
        executor.migrate(executor.loader.graph.leaf_nodes())
        search.install_index()
        assert described() == created
    finally:
        _drop_empty_tables(schema := Schema())
        create_tables(schema, schema.known)
