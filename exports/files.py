"""The result of an export, and the kinds of file it is made of. Equal input gives equal bytes."""

import io
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from exports.snapshot import Snapshot
from itembank.spreadsheets import csv_rows

README = "README.txt"


@dataclass(frozen=True)
class Export:
    name: str
    files: dict[str, bytes]
    left_out: list[dict[str, Any]]
    note: str  # its README

    def download(self) -> tuple[str, bytes]:
        """The one file, or a zip of all."""
        if len(self.files) == 1:
            return next(iter(self.files.items()))
        return f"{self.name}.zip", zipped(self.files)


def export_of(snapshot: Snapshot, format_name: str, files: dict[str, bytes]) -> Export:
    name = f"{snapshot.name}-{format_name}".replace(" ", "_")
    return Export(name, files, snapshot.left_out, files[README].decode())


def one_file(
    snapshot: Snapshot, format_name: str, extension: str, data: bytes, notes: dict[str, bytes]
) -> Export:
    """`data` holds the `notes` already."""
    export = export_of(snapshot, format_name, notes)
    return replace(export, files={f"{export.name}.{extension}": data})


def zipped(files: dict[str, bytes]) -> bytes:
    """Undated and uncompressed: what zlib writes differs between its builds."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system, member.external_attr = 3, 0o100644 << 16
            archive.writestr(member, data)
    return buffer.getvalue()


def table(header: Sequence[str], rows: Iterable[Sequence[Any]], delimiter: str = ",") -> bytes:
    """CSV with numbers in full precision. Short rows are filled with empty cells."""
    filled = ([*row, *[None] * (len(header) - len(row))] for row in rows)
    return csv_rows([header, *filled], delimiter)


def id_table(snapshot: Snapshot) -> bytes:
    """For consumers that know an item only by its row."""
    return table(
        ["id", "source_id"],
        [(item.id, item.source_id) for item in snapshot.items],
    )


def json_file(value: Any) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value, order="deterministic")) + b"\n"
