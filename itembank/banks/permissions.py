"""Who may do what. Pages, the API, commands and jobs are all checked here and nowhere else."""

from enum import StrEnum

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from itembank.accounts.actors import Actor
from itembank.accounts.models import User
from itembank.banks.models import Bank, Role
from itembank.errors import Forbidden, NotFound


class Can(StrEnum):
    # The first three show no item by themselves: `reviews.access` says which ones they reach.
    ENTER = "enter"  # one's own queue and notices
    COMMENT = "comment"
    DECIDE = "decide"  # approve, or ask for changes
    VIEW = "view"  # items with their keys, statistics and releases
    WRITE = "write"  # write and import drafts
    REVIEW = "review"  # decide on any item, and close tasks
    MAINTAIN = "maintain"  # responses, parameters, rights, releases, downloads, settings
    MANAGE = "manage"  # members


GRANTS: dict[str, set[Can]] = {
    Role.VIEWER: {Can.ENTER, Can.VIEW},
    Role.AUTHOR: {Can.ENTER, Can.VIEW, Can.COMMENT, Can.WRITE},
    # Without VIEW, which every route needs unless it names something else.
    Role.GUEST_REVIEWER: {Can.ENTER, Can.COMMENT, Can.DECIDE},
    Role.REVIEWER: {Can.ENTER, Can.VIEW, Can.COMMENT, Can.DECIDE, Can.REVIEW},
    Role.MAINTAINER: set(Can) - {Can.MANAGE},
    Role.ADMIN: set(Can),
}


def granted(actor: Actor, bank: Bank) -> set[Can]:
    if actor.only_bank not in (None, bank.pk):
        return set()
    if actor.administers_installation:
        return set(Can)
    roles = bank.memberships.filter(user=actor.user, user__is_active=True)
    return {can for role in roles.values_list("role", flat=True) for can in GRANTS[role]}


def require(actor: Actor, bank: Bank, can: Can) -> None:
    allowed = granted(actor, bank)
    if not allowed:
        raise _no_bank(bank.slug)
    if can not in allowed:
        roles = ", ".join(str(Role(role).label) for role in _roles_that(can))
        raise Forbidden(
            _("This needs one of these roles in the bank: {roles}.").format(roles=roles)
        )


def people_who(can: Can, bank: Bank) -> QuerySet[User]:
    members = Q(memberships__bank=bank, memberships__role__in=_roles_that(can))
    return User.objects.filter(members | Q(is_superuser=True), is_active=True).distinct()


def visible_banks(actor: Actor, can: Can = Can.VIEW) -> QuerySet[Bank]:
    banks = Bank.objects.filter(pk=actor.only_bank) if actor.only_bank else Bank.objects.all()
    if actor.administers_installation:
        return banks
    held = Q(memberships__user=actor.user, memberships__role__in=_roles_that(can))
    return banks.filter(held).distinct()


def open_bank(actor: Actor, slug: str, can: Can = Can.VIEW) -> Bank:
    """To an outsider a bank looks exactly like one that does not exist."""
    bank = Bank.objects.filter(slug=slug).first()
    if bank is None:
        raise _no_bank(slug)
    require(actor, bank, can)
    return bank


def _roles_that(can: Can) -> list[str]:
    return [role for role in GRANTS if can in GRANTS[role]]


def _no_bank(slug: str) -> NotFound:
    return NotFound(_("There is no bank named “{name}”.").format(name=slug))
