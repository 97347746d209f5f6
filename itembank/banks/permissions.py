"""Who may do what. Pages, the API, commands and jobs are all checked here and nowhere else."""

from enum import StrEnum

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from itembank.accounts.actors import Actor
from itembank.accounts.models import User
from itembank.banks.models import Bank, Role
from itembank.errors import Forbidden, NotFound


class Can(StrEnum):
    VIEW = "view"  # items with their keys, statistics and releases
    WRITE = "write"  # write and import drafts
    REVIEW = "review"  # approve
    MAINTAIN = "maintain"  # responses, parameters, rights, releases, downloads, settings
    MANAGE = "manage"  # members


GRANTS: dict[str, set[Can]] = {
    Role.VIEWER: {Can.VIEW},
    Role.AUTHOR: {Can.VIEW, Can.WRITE},
    Role.REVIEWER: {Can.VIEW, Can.REVIEW},
    Role.MAINTAINER: {Can.VIEW, Can.WRITE, Can.REVIEW, Can.MAINTAIN},
    Role.ADMIN: set(Can),
}


def granted(actor: Actor, bank: Bank) -> set[Can]:
    if actor.administers_installation:
        return set(Can)
    roles = bank.memberships.filter(user=actor.user, user__is_active=True)
    return {can for role in roles.values_list("role", flat=True) for can in GRANTS[role]}


def require(actor: Actor, bank: Bank, can: Can) -> None:
    allowed = granted(actor, bank)
    if not allowed:
        raise _no_bank(bank.slug)
    if can not in allowed:
        roles = ", ".join(str(Role(role).label) for role in GRANTS if can in GRANTS[role])
        raise Forbidden(
            _("This needs one of these roles in the bank: {roles}.").format(roles=roles)
        )


def people_who(can: Can, bank: Bank) -> QuerySet[User]:
    roles = [role for role in GRANTS if can in GRANTS[role]]
    members = Q(memberships__bank=bank, memberships__role__in=roles)
    return User.objects.filter(members | Q(is_superuser=True), is_active=True).distinct()


def visible_banks(actor: Actor) -> QuerySet[Bank]:
    if actor.administers_installation:
        return Bank.objects.all()
    return Bank.objects.filter(memberships__user=actor.user).distinct()


def open_bank(actor: Actor, slug: str, can: Can = Can.VIEW) -> Bank:
    """To an outsider a bank looks exactly like one that does not exist."""
    bank = Bank.objects.filter(slug=slug).first()
    if bank is None:
        raise _no_bank(slug)
    require(actor, bank, can)
    return bank


def _no_bank(slug: str) -> NotFound:
    return NotFound(_("There is no bank named “{name}”.").format(name=slug))
