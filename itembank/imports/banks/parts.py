"""The files of a package. An address can lead to one of them, and nowhere else."""

import posixpath
import re
from urllib.parse import unquote

from itembank.imports.archives import Archive
from itembank.imports.banks.question import Files

_FILE_BASE = re.compile(r"^\$IMS[-_]CC[-_]FILE[-_]?BASE\$/?")
_LITTER = re.compile(r"(^|/)(__MACOSX/|\.DS_Store$|Thumbs\.db$)")


class Parts:
    def __init__(self, archive: Archive | None) -> None:
        self._archive = archive
        self._names = [n for n in archive.names if not _LITTER.search(n)] if archive else []
        self._known = set(self._names)
        self._by_file_name: dict[str, list[str]] = {}
        for name in self._names:
            self._by_file_name.setdefault(posixpath.basename(name).lower(), []).append(name)
        self._read: dict[str, bytes] = {}

    def __contains__(self, path: str) -> bool:
        return path in self._known

    def find(self, address: str, document: str) -> str | None:
        """Relative to the document or else, as Canvas links them, the one path that ends so."""
        path = _FILE_BASE.sub("", unquote(address.split("?")[0])).replace("\\", "/")
        if re.match(r"[A-Za-z][\w+.-]*:|//", path):
            return None
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(document), path))
        if beside in self._known:
            return beside
        ending = f"/{posixpath.normpath(path).lstrip('/').lower()}"
        namesakes = self._by_file_name.get(posixpath.basename(ending), [])
        found = [name for name in namesakes if f"/{name.lower()}".endswith(ending)]
        return found[0] if len(found) == 1 else None

    def beside(self, document: str) -> Files:
        def read(address: str) -> bytes | None:
            path = self.find(address, document)
            return self.read(path) if path else None

        return read

    def read(self, path: str) -> bytes:
        assert self._archive
        if not self._read.get(path):
            self._read[path] = self._archive.read(path)
        return self._read[path]

    def mark_read(self, path: str) -> None:
        self._read.setdefault(path, b"")

    def unread(self) -> list[str]:
        return [name for name in self._names if name not in self._read]
