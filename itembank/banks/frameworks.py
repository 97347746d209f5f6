"""A bank's framework, as a TOML file gives it, and the rules that every framework keeps."""

import json
import re
from collections.abc import Collection
from typing import Annotated

import msgspec
from django.core.files import File
from django.utils.translation import gettext as _
from msgspec import Meta, Struct

from itembank.banks.ids import DEFAULT_PATTERN, DOMAIN_CODE, IdParts, IdPattern
from itembank.banks.models import Bank
from itembank.errors import Conflict, Refusal
from itembank.text import decode

MAX_BYTES = 2**20
LONGEST_NAME, MAX_CLASSES, MAX_DOMAINS = 200, 999, 200


class DomainPlan(Struct, forbid_unknown_fields=True):
    name: str
    subdomains: list[str]
    demands: list[str]


class Framework(Struct, forbid_unknown_fields=True):
    domains: Annotated[dict[str, DomainPlan], Meta(min_length=1)]
    id_pattern: str = DEFAULT_PATTERN


EXAMPLE = Framework(
    {"G": DomainPlan("Geography", ["Places", "Landforms", "Climate"], ["Recall", "Apply"])}
)
DEFAULT = Framework(
    {
        "M": DomainPlan(
            "Mathematics",
            ["Quantity", "Change and Relationships", "Space and Shape", "Uncertainty and Data"],
            ["Reproduction", "Connections", "Reflection"],
        ),
        "L": DomainPlan(
            "Reading", ["Descriptive", "Mixed", "Depictive"], ["Identify", "Integrate", "Generate"]
        ),
        "N": DomainPlan(
            "Science",
            ["Life and Health", "Earth and Environment", "Matter", "Motion, Force and Energy"],
            ["Understand", "Connect", "Analyse", "Apply Methods"],
        ),
    }
)


def read_framework(file: File | None) -> Framework:
    if file is None:
        return DEFAULT
    try:
        if file.size > MAX_BYTES:
            raise Refusal(_("A framework file can be 1 MB at most."))
        framework = msgspec.toml.decode(decode(file.read()), type=Framework)
        _check(framework)
    except (msgspec.DecodeError, RecursionError) as error:
        message = _("{file}: {cause}. A framework has a block like this for each domain:")
        said = message.format(file=file.name, cause=error)
        raise Refusal(f"{said}\n{as_toml(EXAMPLE)}") from error
    except Refusal as error:
        raise Refusal(f"{file.name}: {error}") from error
    return framework


def framework_with(domains: list[tuple[str, DomainPlan]]) -> Framework:
    """Each comes with its code. The ID pattern gets room for their classes."""
    check_domains([(code, plan.name) for code, plan in domains])
    pattern = DEFAULT_PATTERN
    for part in ("subdomain", "demand"):
        if (most := max(len(getattr(plan, f"{part}s")) for _code, plan in domains)) > 9:
            pattern = pattern.replace(part, f"{part}:0{len(str(most))}")
    _check(framework := Framework(dict(domains), pattern))
    return framework


def as_toml(framework: Framework) -> str:
    def value(text: str | list[str]) -> str:
        return json.dumps(text, ensure_ascii=False).replace("\x7f", r"\u007f")

    usual = framework.id_pattern == DEFAULT_PATTERN
    lines = [] if usual else [f"id_pattern = {value(framework.id_pattern)}"]
    for code, plan in framework.domains.items():
        lines += ["", f"[domains.{code}]"]
        lines += [f"{key} = {value(text)}" for key, text in msgspec.structs.asdict(plan).items()]
    return "\n".join(lines).lstrip() + "\n"


def framework_of(bank: Bank) -> Framework:
    domains = {
        domain.code: DomainPlan(
            domain.name, [*map(str, domain.subdomains.all())], [*map(str, domain.demands.all())]
        )
        for domain in bank.domains.prefetch_related("subdomains", "demands")
    }
    return Framework(domains, bank.id_pattern)


def check_code(code: str) -> None:
    if not re.fullmatch(DOMAIN_CODE, code):
        message = _("“{code}” cannot be a domain's code, which is 1 to 8 letters from A to Z.")
        raise Refusal(message.format(code=code))


def check_domains(names: list[tuple[str, str]]) -> None:
    """Each is a code and a name. Either finds its domain, so no two domains may share one."""
    if len(names) > MAX_DOMAINS:
        raise Refusal(_("A bank can have 200 domains at most."))
    seen: dict[str, tuple[str, str]] = {}
    for code, name in names:
        _check_name(name)
        if other := seen.get(_folded(code)) or seen.get(_folded(name)):
            message = _("The bank has the domain {code} ({name}) already.")
            raise Conflict(message.format(code=other[0], name=other[1]))
        seen[_folded(code)] = seen[_folded(name)] = code, name


def check_classes(code: str, kind: object, names: Collection[str]) -> None:
    """The subdomains, or the demands, of one domain."""
    if not 0 < len(names) <= MAX_CLASSES:
        message = _("Domain {code} needs 1 to 999 entries under “{kind}”.")
        raise Refusal(message.format(code=code, kind=kind))
    seen = set()
    for name in names:
        _check_name(name)
        if _folded(name) in seen:
            raise Refusal(_("Domain {code} lists “{name}” twice.").format(code=code, name=name))
        seen.add(_folded(name))


def _check(framework: Framework) -> None:
    pattern = IdPattern(framework.id_pattern)
    check_domains([(code, plan.name) for code, plan in framework.domains.items()])
    for code, plan in framework.domains.items():
        check_code(code)
        check_classes(code, _("subdomain"), plan.subdomains)
        check_classes(code, _("cognitive demand"), plan.demands)
        pattern.format(IdParts(code, 1, 1, 1, len(plan.subdomains), len(plan.demands)))


def _check_name(name: str) -> None:
    if not 0 < len(name.strip()) <= LONGEST_NAME or re.search("[\0-\x08\x0e-\x1b]", name):
        raise Refusal(_("A name has 1 to 200 characters, all of them printable."))


def _folded(name: str) -> str:
    return " ".join(name.split()).casefold()
