"""Planning the tags, custom fields, band and expected time that come along with an item."""

from itembank.errors import Refusal
from itembank.imports.items.changes import Change
from itembank.imports.items.details import is_news
from itembank.imports.items.holdings import BATCH, Holding
from itembank.imports.parsed import Fault
from itembank.items.attributes import Attributes, Vocabulary
from itembank.rows import batches


def plan_attributes(change: Change, holding: Holding | None, vocabulary: Vocabulary) -> None:
    given = change.item.facts.attributes
    if given != Attributes() and is_news(change, holding, "attributes", given):
        try:
            vocabulary.check(given)
        except Refusal as refusal:
            raise Fault("invalid", str(refusal)) from refusal
        change.attributes = given


def drop_held_attributes(changes: list[Change], vocabulary: Vocabulary) -> None:
    """So that an item which has them all already counts as unchanged."""
    for batch in batches([c for c in changes if c.version and c.attributes], BATCH):
        given = [(c.version.item, c.attributes) for c in batch if c.version and c.attributes]
        for change, difference in zip(batch, vocabulary.differences(given), strict=True):
            if not difference:
                change.attributes = None
