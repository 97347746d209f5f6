"""Filters of the item list, kept under a name for oneself or for the whole bank."""

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, require
from itembank.errors import NotFound, Refusal
from itembank.items.markup import one_line
from itembank.items.models import SavedView

MAX_VIEWS, LONGEST_NAME = 50, 60


def views_of(actor: Actor, bank: Bank) -> QuerySet[SavedView]:
    return bank.saved_views.filter(Q(owner=None) | Q(owner=actor.user))


def view_named(actor: Actor, bank: Bank, name: str) -> SavedView:
    """One's own comes before the bank's."""
    views = views_of(actor, bank).order_by(F("owner").asc(nulls_last=True))
    if found := next((view for view in views if view.name.casefold() == name.casefold()), None):
        return found
    raise NotFound(_("There is no saved view “{name}”.").format(name=name))


@transaction.atomic
def save_view(actor: Actor, bank: Bank, name: str, query: str, *, shared: bool) -> SavedView:
    """Replaces a view of that name."""
    require(actor, bank, Can.MAINTAIN if shared else Can.COMMENT)
    bank.lock()
    name, owner = one_line(name), None if shared else actor.user
    if not 0 < len(name) <= LONGEST_NAME:
        raise Refusal(_("Give the view a name of up to 60 characters."))
    if bank.saved_views.filter(owner=owner).exclude(name=name).count() >= MAX_VIEWS:
        raise Refusal(_("There are {limit} views already. Remove one.").format(limit=MAX_VIEWS))
    view, _new = bank.saved_views.update_or_create(
        owner=owner, name=name, defaults={"query": query}
    )
    audit.record(actor, bank, "saved the view", view, shared=shared)
    return view


@transaction.atomic
def remove_view(actor: Actor, bank: Bank, pk: int) -> None:
    require(actor, bank, Can.COMMENT)
    if not (view := views_of(actor, bank).filter(pk=pk).first()):
        raise NotFound(_("There is no saved view “{name}”.").format(name=pk))
    if view.is_shared:
        require(actor, bank, Can.MAINTAIN)
    audit.record(actor, bank, "removed the view", view)
    view.delete()
