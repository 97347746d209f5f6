"""A bank's framework, as a TOML file gives it."""

from typing import Annotated

import msgspec
from django.core.files import File
from django.utils.translation import gettext as _
from msgspec import Meta, Struct

from itembank.banks.ids import DEFAULT_PATTERN, DOMAIN_CODE, IdParts, IdPattern
from itembank.errors import Refusal
from itembank.text import decode

MAX_BYTES = 2**20
Name = Annotated[str, Meta(max_length=200, pattern=r"^[^\x00]*[^\s\x00][^\x00]*$")]
Names = Annotated[list[Name], Meta(min_length=1, max_length=999)]
Code = Annotated[str, Meta(pattern=rf"^{DOMAIN_CODE}\Z")]


class DomainPlan(Struct, forbid_unknown_fields=True):
    name: Name
    subdomains: Names
    demands: Names


class Framework(Struct, forbid_unknown_fields=True):
    domains: Annotated[dict[Code, DomainPlan], Meta(min_length=1, max_length=200)]
    id_pattern: str = DEFAULT_PATTERN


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
    except (msgspec.DecodeError, RecursionError, Refusal) as error:
        raise Refusal(f"{file.name}: {error}") from error
    return framework


def _check(framework: Framework) -> None:
    pattern = IdPattern(framework.id_pattern)
    for code, plan in framework.domains.items():
        for names in (plan.subdomains, plan.demands):
            spellings = [" ".join(name.split()).casefold() for name in names]
            if twice := [name for name in spellings if spellings.count(name) > 1]:
                raise Refusal(
                    _("Domain {code} lists “{name}” twice.").format(code=code, name=twice[0])
                )
        pattern.format(IdParts(code, 1, 1, 1, len(plan.subdomains), len(plan.demands)))
