"""Booklets on paper, with their answer key and the sheet for typing the answers in."""

from collections.abc import Iterable, Iterator
from copy import copy
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.db import transaction
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.permissions import Can, require
from itembank.errors import Refusal, some
from itembank.items import markup, rights
from itembank.items.models import ItemVersion, Status
from itembank.items.versions import freeze
from itembank.pools.designs import booklets_of
from itembank.pools.media import media_reader
from itembank.pools.models import Design
from itembank.rows import batches

AT_ONCE = 100  # booklets in one document; a browser's print preview gives up on more
Booklets = dict[int, list[ItemVersion]]


@transaction.atomic
def printed_booklets(actor: Actor, design: Design, first: int = 1, last: int | None = None) -> str:
    booklets = _hand_out(actor, design, "booklets", first, last)
    if len(booklets) > AT_ONCE:
        raise Refusal(_("Print up to {limit} booklets at a time.").format(limit=AT_ONCE))
    _check_usable(design, booklets)
    return next(_booklets(design, booklets))


def printed_key(actor: Actor, design: Design, first: int = 1, last: int | None = None) -> str:
    return _key(design, _hand_out(actor, design, "key", first, last))


@transaction.atomic
def printed_sheet(
    actor: Actor, design: Design, first: int = 1, last: int | None = None, copies: int = 1
) -> bytes:
    from itembank.pools.entry_sheets import entry_sheet

    return entry_sheet(design.name, _hand_out(actor, design, "sheet", first, last), copies)


@transaction.atomic
def printed_files(
    actor: Actor, design: Design, first: int = 1, last: int | None = None, copies: int = 1
) -> dict[str, bytes]:
    """All three, as files that need no server."""
    from itembank.pools.entry_sheets import entry_sheet

    booklets = _hand_out(actor, design, "files", first, last)
    _check_usable(design, booklets)
    files = {
        "answers.xlsx": entry_sheet(design.name, booklets, copies),
        "key.html": _key(design, booklets, offline=True).encode(),
        "style.css": Path(str(finders.find("itembank/style.css"))).read_bytes(),
    }
    address = reverse("media", args=[design.bank.slug, "-"]).removesuffix("-")
    documents = _booklets(design, booklets, offline=True)
    for numbers, html in zip(batches(booklets, AT_ONCE), documents, strict=True):
        html = html.replace(f'src="{address}', 'src="media/')
        files[f"booklets-{numbers[0]}-{numbers[-1]}.html"] = html.encode()
    markups = (html for version in _versions(booklets.values()) for html in _html(version))
    shown = {name for html in markups for name in markup.media_in(html)}
    read_media = media_reader(design.bank)
    return files | {f"media/{name}": read_media(name) for name in sorted(shown)}


def unprintable(booklets: list[list[ItemVersion]]) -> list[str]:
    """Items whose wording is kept elsewhere, or that hold a recording."""
    return [
        version.structured_id
        for version in _versions(booklets)
        if not any(map(markup.shows_anything, _html(version)))
        or any(map(markup.recordings_in, _html(version)))
    ]


@transaction.atomic
def _hand_out(actor: Actor, design: Design, what: str, first: int, last: int | None) -> Booklets:
    """Paper cannot follow an edit, so drafts on it are frozen."""
    require(actor, design.bank, Can.MAINTAIN)
    design.bank.lock()
    booklets = dict(enumerate(booklets_of(design, first, last), first))
    freeze(_versions(booklets.values()))
    audit.record(actor, design.bank, "printed", design, what=what, first=first, last=max(booklets))
    return booklets


def _check_usable(design: Design, booklets: Booklets) -> None:
    versions, today = _versions(booklets.values()), timezone.localdate()
    media, causes = rights.restricted_media(versions), []
    for version in versions:
        if version.status == Status.RETIRED:
            causes.append(f"{version}: {_('It is retired.')}")
        elif found := rights.obstacle(version.item, media[version.pk], design.purpose, today):
            causes.append(f"{version}: {found[1]}")
    if causes:
        message = _("These booklets hold items that may no longer be used. {causes}")
        raise Refusal(message.format(causes=some(causes, 3, " ")))


def _versions(booklets: Iterable[list[ItemVersion]]) -> list[ItemVersion]:
    return list({version.pk: version for row in booklets for version in row}.values())


def _html(version: ItemVersion) -> tuple[str, ...]:
    return (*(version.stimulus.pages if version.stimulus else ()), *version.content.html)


def _booklets(design: Design, booklets: Booklets, **context: Any) -> Iterator[str]:
    """A document for each hundred. An item is in many booklets, and is rendered once."""

    @cache
    def view(version: ItemVersion, continued: bool) -> str:
        if continued:
            version = copy(version)
            version.stimulus = None
        return render_to_string("items/candidate.html", {"version": version, "bank": design.bank})

    def views(row: list[ItemVersion]) -> list[tuple[str, bool]]:
        """Items that follow each other show their shared stimulus once."""
        shared = [None, *(version.stimulus_id for version in row)]
        continued = [own is not None and own == before for before, own in pairwise(shared)]
        return [(view(*pair), pair[1]) for pair in zip(row, continued, strict=True)]

    for part in batches(booklets.items(), AT_ONCE):
        context |= {"design": design, "booklets": [(number, views(row)) for number, row in part]}
        yield render_to_string("pools/paper/booklets.html", context)


def _key(design: Design, booklets: Booklets, **context: Any) -> str:
    lines = {
        version.pk: render_to_string("pools/paper/key_line.html", {"version": version})
        for version in _versions(booklets.values())
    }
    pages = [(number, [lines[version.pk] for version in row]) for number, row in booklets.items()]
    return render_to_string(
        "pools/paper/key.html", {"design": design, "booklets": pages, **context}
    )
