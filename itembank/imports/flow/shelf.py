"""What is kept beside a pending upload: its pictures, and its decks once they are drawn."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from itembank import files
from itembank.imports.issued import KnownIds
from itembank.imports.item_options import ItemOptions
from itembank.imports.items.reading import Readers
from itembank.imports.models import PendingImport
from itembank.imports.parsed import Parsed
from itembank.imports.tables import Table


class Shelf(Readers):
    """Readers that draw a deck at most once, and only if told to `draw`."""

    def __init__(self, pending: PendingImport, *, draw: bool, **options: Any) -> None:
        chosen = msgspec.convert(pending.options | options, ItemOptions)
        super().__init__(KnownIds(pending.bank), chosen)
        self._pending, self._draw = pending, draw
        self._unsaved: dict[str, bytes] = {}
        self.tables: list[Table] = []
        self.lacks_slides = False

    def deck(self, name: str, data: bytes, report: Callable[[float], None]) -> Parsed:
        from itembank.imports.decks import read_deck

        path = f"{self._pending.folder}/drawn-{self._pending.files.index(name)}"
        if default_storage.exists(path):
            with suppress(msgspec.DecodeError):  # its writer was killed, or is not done yet
                return msgspec.msgpack.decode(files.read(path), type=Parsed)
        parsed = read_deck(name, data, self.ids, report, self._draw, show_rejected=True)
        if self._draw:
            self._unsaved[path] = msgspec.msgpack.encode(parsed)
        self.lacks_slides |= bool(parsed.items or parsed.problems) and not self._draw
        return parsed

    def table(self, name: str, data: bytes) -> Table:
        self.tables.append(super().table(name, data))
        return self.tables[-1]

    def save(self, read: Parsed) -> None:
        """Call this while finishing, so that a discarded upload gets no more files."""
        folder = self._pending.folder
        shown = [one for item in read.items for one in item.pictures]
        shown += [problem.picture for problem in read.problems if problem.picture]
        pictures = {f"{folder}/{one.name}": one.data for one in shown}
        for path in self._unsaved:
            default_storage.delete(path)
        held = {f"{folder}/{name}" for name in default_storage.listdir(folder)[1]}
        with files.all_or_none() as save:
            for path, data in (pictures | self._unsaved).items():
                if path not in held:
                    save(path, ContentFile(data))
