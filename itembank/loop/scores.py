"""The list of persons' IDs with which a maintainer rejoins scores."""

from django.conf import settings
from django.core.files import File

from itembank.imports.tables import read_tables
from itembank.jobs.queue import too_large


def read_ids(file: File | None) -> list[str]:
    """Every cell. Any table with the IDs in it will do, since no other cell has the hash of one."""
    if file is None:
        return []
    if file.size > settings.MAX_UPLOAD_BYTES:
        raise too_large()
    return [
        cell
        for table in read_tables(str(file.name), file.read(), lambda _header: False)
        for header, column in zip(table.headers, table.frame, strict=True)
        for cell in (header, *column.drop_nulls().unique(maintain_order=True))
    ]
