"""Changing a bank's framework. IDs hold its codes and numbers, so those in use never change."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.db.models import ProtectedError
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.frameworks import (
    DomainPlan,
    Framework,
    check_classes,
    check_code,
    check_domains,
    framework_of,
)
from itembank.banks.ids import IdParts
from itembank.banks.models import Bank, Demand, Domain, Subdomain
from itembank.banks.permissions import Can, require
from itembank.errors import Conflict, Refusal
from itembank.items.markup import one_line
from itembank.items.models import DraftSave


@dataclass(frozen=True)
class Classes:
    """`names` renames by number, and an empty name removes. The `new` get the next numbers."""

    names: Mapping[int, str] = field(default_factory=dict)
    new: Sequence[str] = ()


@transaction.atomic
def save_domain(
    actor: Actor, domain: Domain, code: str, name: str, subdomains: Classes, demands: Classes
) -> Domain:
    """Adds or changes it."""
    require(actor, domain.bank, Can.MAINTAIN)
    domain.bank.lock()
    bank = Bank.objects.get(pk=domain.bank_id)
    domain = bank.domains.get(pk=domain.pk) if domain.pk else Domain(bank=bank)
    _name(domain, code.strip().upper(), one_line(name))
    domain.save()
    saved = {
        "subdomains": _save_classes(domain, Subdomain, subdomains),
        "demands": _save_classes(domain, Demand, demands),
    }
    bank.ids.format(IdParts(domain.code, 1, 1, 1, max(saved["subdomains"]), max(saved["demands"])))
    audit.record(actor, bank, "defined the domain", domain, code=domain.code, **saved)
    return domain


@transaction.atomic
def extend_framework(actor: Actor, bank: Bank, framework: Framework) -> None:
    """Adds the domains and classes that the bank lacks, by code and by name. It removes nothing."""
    bank.lock()
    held = {domain.code: domain for domain in bank.domains.all()}
    now = framework_of(bank).domains
    for code, plan in framework.domains.items():
        before = now.get(code) or DomainPlan("", [], [])
        if plan != before:
            added = (
                _lacking(plan.subdomains, before.subdomains),
                _lacking(plan.demands, before.demands),
            )
            save_domain(actor, held.get(code) or Domain(bank=bank), code, plan.name, *added)


def _lacking(wanted: list[str], held: list[str]) -> Classes:
    known = {name.casefold() for name in held}
    return Classes(new=[name for name in wanted if one_line(name).casefold() not in known])


@transaction.atomic
def remove_domain(actor: Actor, domain: Domain) -> None:
    bank = domain.bank
    require(actor, bank, Can.MAINTAIN)
    bank.lock()
    if not bank.domains.exclude(pk=domain.pk).exists():
        raise Refusal(_("A bank needs at least one domain."))
    audit.record(actor, bank, "removed the domain", domain, code=domain.code)
    try:
        domain.subdomains.all().delete()
        domain.demands.all().delete()
        domain.delete()
    except ProtectedError as error:
        raise _in_use(domain) from error


def _name(domain: Domain, code: str, name: str) -> None:
    check_code(code)
    if domain.pk and code != domain.code and domain.items.exists():
        raise Conflict(_("The code {code} is in item IDs, so it stays.").format(code=domain.code))
    others = domain.bank.domains.exclude(pk=domain.pk).values_list("code", "name")
    check_domains([*others, (code, name)])
    domain.code, domain.name = code, name


def _save_classes(domain: Domain, model: Any, change: Classes) -> dict[int, str]:
    held = {each.number: each for each in model.objects.filter(domain=domain)}
    names = _names_after(domain, model, {n: each.name for n, each in held.items()}, change)
    for number, each in held.items():
        if number not in names:
            _remove(each)
        elif each.name != names[number]:
            # Out of the way first, since two may trade names.
            model.objects.filter(pk=each.pk).update(name=uuid.uuid4().hex)
    for number, name in names.items():
        if number not in held or held[number].name != name:
            model.objects.update_or_create({"name": name}, domain=domain, number=number)
    return names


def _names_after(
    domain: Domain, model: Any, held: dict[int, str], change: Classes
) -> dict[int, str]:
    words = {"domain": domain, "kind": model._meta.verbose_name}
    if unknown := change.names.keys() - held.keys():
        raise Conflict(_("{domain} has no {kind} {number}.").format(number=min(unknown), **words))
    names = {n: name for n, text in (held | dict(change.names)).items() if (name := one_line(text))}
    names |= enumerate(filter(None, map(one_line, change.new)), max(held, default=0) + 1)
    check_classes(domain.code, words["kind"], names.values())
    return names


def _remove(category: Subdomain | Demand) -> None:
    # An earlier save keeps its class, and its ID the number, after the draft has moved on.
    named = {f"snapshot__{category._meta.model_name}": category.pk}
    if DraftSave.objects.filter(version__item__domain=category.domain_id, **named).exists():
        raise _in_use(category)
    try:
        category.delete()
    except ProtectedError as error:
        raise _in_use(category) from error


def _in_use(part: object) -> Conflict:
    message = _("Items, their history or assignments use “{name}”. You can rename it.")
    return Conflict(message.format(name=part))
