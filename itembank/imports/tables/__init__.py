"""The one reader of tables: any supported file becomes columns of text with row numbers."""

from itembank.imports.tables.dates import dates
from itembank.imports.tables.headers import Aliases, fold
from itembank.imports.tables.numbers import numbers
from itembank.imports.tables.reader import read_table, read_tables
from itembank.imports.tables.table import Reading, Table

__all__ = ["Aliases", "Reading", "Table", "dates", "fold", "numbers", "read_table", "read_tables"]
