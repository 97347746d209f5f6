"""Items back into a deck, for authors who would rather revise them on slides."""

from dataclasses import dataclass, field
from functools import partial

from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, require
from itembank.errors import Refusal, some
from itembank.imports.issued import KnownIds
from itembank.items.media import read_media
from itembank.items.models import ItemVersion, VersionQuerySet

MAX_ITEMS = 1000


@dataclass
class Selection:
    versions: list[ItemVersion] = field(default_factory=list)
    left_out: list[dict[str, str]] = field(default_factory=list)

    @property
    def summary(self) -> dict[str, list]:
        note = _("The shared stimuli of these items stay in the bank, and are on no slide: {ids}.")
        sharing = [version.structured_id for version in self.versions if version.stimulus_id]
        return {
            "items": [version.structured_id for version in self.versions],
            "left_out": self.left_out,
            "notes": [note.format(ids=some(sharing))] if sharing else [],
        }


def select(actor: Actor, bank: Bank, versions: VersionQuerySet) -> Selection:
    from itembank.imports.decks.writing import DeckItem, check_fits

    require(actor, bank, Can.WRITE)
    if (count := versions.count()) > MAX_ITEMS:
        message = _("A deck takes {limit:,} items at most, and these are {count:,}. Filter them.")
        raise Refusal(message.format(limit=MAX_ITEMS, count=count))
    selection = Selection()
    for version in versions:
        try:
            check_fits(DeckItem(version.structured_id, version.title, version.content))
            selection.versions.append(version)
        except Refusal as refusal:
            selection.left_out.append({"id": version.structured_id, "reason": str(refusal)})
    return selection


def export_deck(actor: Actor, bank: Bank, versions: VersionQuerySet) -> tuple[bytes, Selection]:
    from itembank.imports.decks import DeckItem, write_deck

    selection = select(actor, bank, versions)
    items = (DeckItem(one.structured_id, one.title, one.content) for one in selection.versions)
    data = write_deck(items, partial(read_media, bank), KnownIds(bank))
    audit.record(actor, bank, "exported", selection.versions, format="pptx")
    return data, selection
