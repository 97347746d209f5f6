"""Which item version a file means by a name."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cached_property

from django.utils.translation import gettext as _

from itembank.banks.models import Bank
from itembank.errors import some
from itembank.imports.responses.flags import flag
from itembank.imports.tables import fold
from itembank.imports.tables.table import shorten
from itembank.items import markup
from itembank.items.lookup import latest_versions
from itembank.items.models import ItemVersion, Status
from itembank.pools.releases import find_release

_NUMBERED = re.compile(r"(item|i|q|question|task|frage|aufgabe)\d|[a-z]{0,4}\d{3}")
_PREFIX = re.compile(r"\D*(?=\d)")


class ItemNames:
    def __init__(self, bank: Bank, release: str = "") -> None:
        self._bank = bank
        self._issued = dict(bank.issued_ids.values_list("text", "version"))
        self._sources = dict(bank.items.exclude(source_id="").values_list("source_id", "pk"))
        self._caseless = _unambiguous((text.casefold(), pk) for text, pk in self._sources.items())
        self._released: dict[int, int] = {}
        self._versions: dict[int, list[tuple[int, str, str]]] = {}
        if release:
            entries = find_release(bank, release).items
            self._released = dict(entries.values_list("version__item", "version"))

    def __contains__(self, name: str) -> bool:
        return name.upper() in self._issued or self._item(name) is not None

    def expect(self, names: Iterable[str]) -> None:
        """Saves `version` a query for each of these."""
        self._load_versions(filter(None, map(self._item, names)))

    def version(self, name: str, question: str = "") -> int:
        """Its primary key. Raises KeyError if none fits, and ValueError if several do."""
        if version := self._issued.get(name.upper()):
            return version
        item = self._item(name) or (question and self._questions.get(_words(question)))
        if not item:
            raise KeyError(name)
        if item in self._released:
            return self._released[item]
        self._load_versions([item])
        versions = self._versions[item]
        fitting = [entry for entry in versions if entry[2] == Status.APPROVED] or versions
        if len(fitting) > 1:
            raise ValueError(
                _(
                    "“{name}” has several versions ({ids}). Say which was given, by the release "
                    "(--release) or by its ID ({flag})."
                ).format(
                    name=name,
                    flag=flag("--column", name, "ID"),
                    ids=some([text for _pk, text, _status in fitting]),
                )
            )
        return fitting[0][0]

    def looks_like_one(self, header: str) -> bool:
        prefix = _PREFIX.match(fold(header))
        return bool(
            self._bank.ids.parse(header.upper())
            or _NUMBERED.match(fold(header))
            or (prefix and prefix[0] in self._prefixes)
            or get_close_matches(header.casefold(), self._wordlike, 1, 0.85)
        )

    @staticmethod
    def unknown(name: str) -> str:
        return _(
            "The bank has no item “{name}”. Import it first, or say what it is "
            "({flag}, or =covariate, or =ignore)."
        ).format(name=shorten(name), flag=flag("--column", name, "ID"))

    @staticmethod
    def unnamed() -> str:
        return _("No item is named.")

    def _item(self, name: str) -> int | None:
        return self._sources.get(name) or self._caseless.get(name.casefold())

    def _load_versions(self, items: Iterable[int]) -> None:
        if not (wanted := {item for item in items if item not in self._versions}):
            return
        versions = ItemVersion.objects.filter(item__among=wanted).order_by("number")
        for row in versions.values_list("item", "pk", "structured_id", "status"):
            self._versions.setdefault(row[0], []).append(row[1:])

    @cached_property
    def _prefixes(self) -> set[str]:
        matches = map(_PREFIX.match, (*self._sources, *self._issued))
        return set(map(fold, {match[0] for match in matches if match}))

    @cached_property
    def _wordlike(self) -> list[str]:
        return [name for name in self._caseless if not _PREFIX.match(name)]

    @cached_property
    def _questions(self) -> dict[str, int]:
        contents = [(v.content, v.item_id) for v in latest_versions(self._bank)]
        texts = {(_words(markup.plain(content.question)), item) for content, item in contents}
        return _unambiguous(texts | {(_words(content.text), item) for content, item in contents})


def _words(text: str) -> str:
    return "".join(text.split()).casefold()


def _unambiguous(pairs: Iterable[tuple[str, int]]) -> dict[str, int]:
    found: dict[str, int] = {}
    for text, item in pairs:
        found[text] = 0 if text in found else item
    return {text: item for text, item in found.items() if item}
