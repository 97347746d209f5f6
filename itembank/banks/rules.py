"""What a bank may set for itself."""

import math
import re
from collections.abc import Mapping
from typing import Annotated, Any

import msgspec
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from msgspec import Meta, Struct

from itembank.errors import Refusal

Share = Annotated[float, Meta(ge=0, le=1)]
Entry = Annotated[str, Meta(min_length=1, max_length=300)]
Positive = Annotated[float, Meta(gt=0)]


class Rules(Struct, frozen=True, forbid_unknown_fields=True):
    self_approval: bool = False  # for teams of one
    answer_first: bool = False  # reviewers answer an item before they see its key
    checklist: Annotated[tuple[Entry, ...], Meta(max_length=50)] = (
        gettext_noop("The content is correct"),
        gettext_noop("It suits the target group"),
        gettext_noop("No group should have an unfair advantage"),
        gettext_noop("Stimulus, task and options are engaging and sensible"),
        gettext_noop("It is worded economically"),
        gettext_noop("Spelling and grammar are right"),
        gettext_noop("It follows the standard layout"),
        gettext_noop("The key is right"),
        gettext_noop("It is legible on a small screen"),
        gettext_noop("The classification is right"),
    )
    rights_warning_days: Annotated[int, Meta(ge=0, le=3650)] = 90
    # An unanswered item that was seen at least this long counts as wrong.
    omission_seconds: Annotated[float, Meta(ge=0)] = 5.0
    min_answers: Annotated[int, Meta(ge=1)] = 30
    min_p: Share = 0.30
    max_p: Share = 0.85
    min_item_total: Share = 0.25
    max_distractor_correlation: Share = 0.10
    max_infit: Positive = 1.2
    dif_alpha: Annotated[float, Meta(gt=0, lt=1)] = 0.01
    drift_size: Positive = 0.25
    maintenance_days: Annotated[int, Meta(ge=0, le=3650)] = 30  # 0: never by itself
    dif_covariates: str = "gender, sex"  # which of a batch's covariates maintenance checks


def departures(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Checks them, and returns those that differ from the defaults."""
    for name, value in settings.items():
        if fault := fault_of(name, value):
            raise Refusal(f"{name}: {fault}")
    rules = msgspec.convert(settings, Rules, strict=False)
    if rules.min_p > rules.max_p:
        raise Refusal(_("The limit for too hard (min_p) lies above that for too easy (max_p)."))
    defaults = msgspec.to_builtins(Rules())
    return {k: v for k, v in msgspec.to_builtins(rules).items() if v != defaults[k]}


def fault_of(name: str, value: Any) -> str:
    if name not in Rules.__struct_fields__:
        known = ", ".join(Rules.__struct_fields__)
        return _("There is no such setting. The settings are: {names}.").format(names=known)
    try:
        value = getattr(msgspec.convert({name: value}, Rules, strict=False), name)
    except msgspec.ValidationError as error:
        kinds = {
            "`float`": _("a number"),
            "`int`": _("a whole number"),
            "`bool`": _("true or false"),
            "`str`": _("a text"),
            "`array`": _("a list"),
        }
        cause = re.split(", got | - at ", str(error))[0]
        return re.sub(r"`\w+`", lambda kind: kinds.get(kind[0], kind[0]), cause) + "."
    return _("Expected a finite number.") if value in (math.inf, -math.inf) else ""
