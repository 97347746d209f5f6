"""Where a recycled item comes from."""

from collections.abc import Mapping

from django.db import transaction
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.permissions import Can, require
from itembank.errors import Refusal
from itembank.items.markup import one_line
from itembank.items.models import Item

# Keys of `Item.origin`, which a table fills from columns such as origin_study.
FACTS = {
    "id": _("Original ID"),
    "name": _("Original name"),
    "study": _("Study"),
    "date": _("Date"),
    "format": _("Original format"),
    "difficulty": _("Original difficulty"),
    "computer": _("Suits the computer"),
}
MAX_CHARACTERS = 1000


def facts_of(item: Item) -> list[tuple[str, str]]:
    """Labels and values: first the known facts, then whatever else an import kept."""
    known = [(str(label), item.origin[key]) for key, label in FACTS.items() if key in item.origin]
    return known + [(key, value) for key, value in item.origin.items() if key not in FACTS]


@transaction.atomic
def set_origin(actor: Actor, item: Item, facts: Mapping[str, str]) -> None:
    """Changes the facts given. An empty one is removed."""
    require(actor, item.bank, Can.WRITE)
    given = {key: one_line(value) for key, value in facts.items()}
    for key, value in given.items():
        if key not in FACTS:
            message = gettext("An origin has no “{name}”. It has: {known}.")
            raise Refusal(message.format(name=key, known=", ".join(FACTS)))
        if len(value) > MAX_CHARACTERS:
            message = gettext("{name} can have {limit} characters at most.")
            raise Refusal(message.format(name=FACTS[key], limit=MAX_CHARACTERS))
    item.bank.lock()
    item.refresh_from_db(fields=["origin"])
    item.origin = {key: value for key, value in (item.origin | given).items() if value}
    item.save(update_fields=["origin"])
    audit.record(actor, item.bank, "set the origin of", item.latest, origin=given)
