"""The format of a backup: a zip of a manifest, each table as lines of JSON, and the files."""

import base64
import json
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

import msgspec
from django.utils.translation import gettext as _

from itembank.errors import Refusal

FORMAT = 1
MANIFEST = "manifest.json"
# What zipfile and msgspec raise, depending on which byte is wrong.
_DAMAGE = (
    *(BadZipFile, zlib.error, lzma.LZMAError, msgspec.MsgspecError),
    *(EOFError, KeyError, OSError, RuntimeError, ValueError),
)


class Table(msgspec.Struct):
    columns: list[str]
    rows: int


class Manifest(msgspec.Struct):
    format: int
    version: str
    created_at: datetime
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]
    files: list[str]

    def summary(self) -> dict[str, Any]:
        return {
            "created_at": self.created_at.isoformat(timespec="seconds"),
            "version": self.version,
            "rows": sum(table.rows for table in self.tables.values()),
            "files": len(self.files),
        }


def table_path(label: str) -> str:
    return f"tables/{label}.jsonl"


def file_path(name: str) -> str:
    return f"files/{name}"


def encode_row(row: tuple[Any, ...]) -> bytes:
    """Each value is written so that its field's `to_python` reads it back."""
    return _ENCODER.encode(row).encode() + b"\n"


def decode_rows(lines: IO[bytes]) -> Iterator[list[list[Any]]]:
    """A few megabytes at a time, however large the rows are."""
    while some := lines.readlines(2**22):
        yield json.loads(b"[" + b",".join(some) + b"]")


def _as_text(value: Any) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


# Not msgspec's, which would write an infinite number as null.
_ENCODER = json.JSONEncoder(default=_as_text, separators=(",", ":"), check_circular=False)


@contextmanager
def opened(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """Reads all of it against its checksums first."""
    with path.open("rb") as file:
        try:
            archive = ZipFile(file)
            text = archive.read(MANIFEST)
            if msgspec.json.decode(text, type=dict)["format"] != FORMAT:
                raise Refusal(_("{path} needs a later version of itembank.").format(path=path))
            manifest = msgspec.json.decode(text, type=Manifest)
            for member in (*map(table_path, manifest.tables), *map(file_path, manifest.files)):
                with archive.open(member) as content:
                    while content.read(2**20):
                        pass
        except _DAMAGE as error:
            message = _("{path} is damaged, or is no backup of itembank: {cause}")
            raise Refusal(message.format(path=path, cause=error)) from error
        yield archive, manifest
