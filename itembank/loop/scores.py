"""Rejoining scores with the persons' IDs, from a list that a maintainer supplies."""

from django.conf import settings
from django.core.files import File

from itembank.accounts.actors import Actor
from itembank.analyses.models import Run
from itembank.analyses.score_files import download_scores
from itembank.imports.tables import read_tables
from itembank.jobs.queue import too_large


def score_file(actor: Actor, run: Run, ids: File | None) -> tuple[str, bytes]:
    """Any table with the IDs in it will do, since no other cell has the hash of one."""
    if ids is None:
        return download_scores(actor, run)
    if ids.size > settings.MAX_UPLOAD_BYTES:
        raise too_large()
    cells = [
        cell
        for table in read_tables(str(ids.name), ids.read(), lambda _header: False)
        for header, column in zip(table.headers, table.frame, strict=True)
        for cell in (header, *column.drop_nulls().unique(maintain_order=True))
    ]
    return download_scores(actor, run, cells)
