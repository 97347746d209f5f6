"""Creating a bank, and changing its settings and members."""

import re
from collections.abc import Collection, Mapping
from typing import Any

import msgspec
from django.db import IntegrityError, transaction
from django.db.models import Max
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.accounts.models import User
from itembank.accounts.users import require_administrator
from itembank.banks.frameworks import DEFAULT, Framework
from itembank.banks.ids import IdParts, IdPattern
from itembank.banks.models import Bank, Demand, Membership, Role, Subdomain
from itembank.banks.permissions import Can, require
from itembank.banks.rules import Rules
from itembank.errors import Conflict, Refusal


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
            slug=slug, name=name[:200] or slug, id_pattern=framework.id_pattern, is_demo=is_demo
        )
    except IntegrityError as error:
        raise Conflict(_("There is a bank named “{name}” already.").format(name=slug)) from error
    for code, plan in framework.domains.items():
        domain = bank.domains.create(code=code, name=plan.name.strip())
        for model, names in ((Subdomain, plan.subdomains), (Demand, plan.demands)):
            for number, text in enumerate(names, 1):
                model(domain=domain, number=number, name=" ".join(text.split())).save()
    audit.record(actor, bank, "created", bank)
    return bank


@transaction.atomic
def configure(
    actor: Actor, bank: Bank, changes: Mapping[str, Any], *, id_pattern: str | None = None
) -> Bank:
    """Changes some of the bank's `Rules`, and its ID pattern, which items let only widen."""
    require(actor, bank, Can.MAINTAIN)
    bank.lock()
    bank = Bank.objects.get(pk=bank.pk)
    try:
        rules = msgspec.convert(bank.settings | dict(changes), Rules, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal(
            _("{cause}. The settings are: {names}.").format(
                cause=error, names=", ".join(Rules.__struct_fields__)
            )
        ) from error
    defaults = msgspec.to_builtins(Rules())
    bank.settings = {k: v for k, v in msgspec.to_builtins(rules).items() if v != defaults[k]}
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
    bank.save(update_fields=["settings", "id_pattern"])
    audit.record(
        actor, bank, "configured", bank, settings=bank.settings, id_pattern=bank.id_pattern
    )
    return bank


@transaction.atomic
def set_roles(actor: Actor, bank: Bank, user: User, roles: Collection[str]) -> None:
    """With no roles the person leaves the bank."""
    require(actor, bank, Can.MANAGE)
    if user.is_demo and not bank.is_demo:
        raise Refusal(
            _("The demo account signs in without a password and cannot join a real bank.")
        )
    bank.lock()
    bank.memberships.filter(user=user).delete()
    Membership.objects.bulk_create(Membership(bank=bank, user=user, role=r) for r in set(roles))
    audit.record(actor, bank, "set roles of", user, roles=sorted(Role(role) for role in roles))
