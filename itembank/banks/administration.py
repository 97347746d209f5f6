"""Creating a bank, and changing its settings and members."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Max
from django.db.models.functions import Lower
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.accounts.models import User
from itembank.accounts.users import require_administrator
from itembank.banks.frameworks import DEFAULT, Framework
from itembank.banks.ids import IdParts, IdPattern
from itembank.banks.models import Bank, Demand, Membership, Role, Subdomain
from itembank.banks.permissions import Can, require
from itembank.banks.rules import departures
from itembank.errors import Conflict, Refusal
from itembank.rows import insert


@transaction.atomic
def create_bank(
    actor: Actor,
    slug: str,
    name: str = "",
    framework: Framework = DEFAULT,
    *,
    is_demo: bool = False,
) -> Bank:
    require_administrator(actor)
    if not re.fullmatch(r"[A-Za-z0-9][-\w]{0,49}", slug, re.ASCII):
        raise Refusal(
            _("“{name}” cannot name a bank: use up to 50 letters, digits, - and _.").format(
                name=slug
            )
        )
    try:
        bank = Bank.objects.create(
            slug=slug, name=_bank_name(name, slug), id_pattern=framework.id_pattern, is_demo=is_demo
        )
    except IntegrityError as error:
        raise Conflict(_("There is a bank named “{name}” already.").format(name=slug)) from error
    for code, plan in framework.domains.items():
        domain = bank.domains.create(code=code, name=" ".join(plan.name.split()))
        for model, names in ((Subdomain, plan.subdomains), (Demand, plan.demands)):
            rows = ((number, " ".join(text.split())) for number, text in enumerate(names, 1))
            insert(model, "number name", rows, domain=domain)
    audit.record(actor, bank, "created", bank)
    return bank


@transaction.atomic
def configure(
    actor: Actor,
    bank: Bank,
    changes: Mapping[str, Any],
    *,
    id_pattern: str | None = None,
    name: str | None = None,
) -> Bank:
    """Changes some of the bank's `Rules`, its name or its ID pattern."""
    require(actor, bank, Can.MAINTAIN)
    bank.lock()
    bank = Bank.objects.get(pk=bank.pk)
    bank.settings = departures(bank.settings | dict(changes))
    if name is not None:
        bank.name = _bank_name(name, bank.slug)
    if id_pattern is not None:
        pattern = IdPattern(id_pattern)
        if bank.items.exists() and not pattern.widens(IdPattern(bank.id_pattern)):
            raise Refusal(
                _("The new ID pattern may only widen the fields of {pattern}.").format(
                    pattern=bank.id_pattern
                )
            )
        last = bank.domains.aggregate(s=Max("subdomains__number"), d=Max("demands__number"))
        pattern.format(IdParts("A", 1, 1, 1, last["s"], last["d"]))
        bank.id_pattern = id_pattern
    now = {"name": bank.name, "settings": bank.settings, "id_pattern": bank.id_pattern}
    bank.save(update_fields=now)
    audit.record(actor, bank, "configured", bank, **now)
    return bank


@transaction.atomic
def set_roles(actor: Actor, bank: Bank, user: User, roles: Collection[str]) -> None:
    """With no roles the person leaves the bank."""
    require(actor, bank, Can.MANAGE)
    if roles and not user.is_active:
        raise Refusal(_("The account “{name}” is deactivated.").format(name=user))
    if user.is_demo and not bank.is_demo:
        raise Refusal(
            _("The demo account signs in without a password and cannot join a real bank.")
        )
    bank.lock()
    bank.memberships.filter(user=user).delete()
    Membership.objects.bulk_create(Membership(bank=bank, user=user, role=r) for r in set(roles))
    audit.record(actor, bank, "set roles of", user, roles=sorted(Role(role) for role in roles))


def members_of(bank: Bank) -> dict[User, list[Role]]:
    held: dict[User, list[Role]] = {}
    for each in bank.memberships.select_related("user").order_by(Lower("user__username"), "role"):
        held.setdefault(each.user, []).append(Role(each.role))
    return held


def _bank_name(name: str, slug: str) -> str:
    return " ".join(name.split())[:200] or slug
