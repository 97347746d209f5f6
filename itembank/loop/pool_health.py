"""Urry's rules of thumb for a pool that can carry an adaptive test."""

from dataclasses import dataclass

from django.db.models import Count, Max, Min, Q
from django.utils.translation import gettext as _

from itembank.banks.models import Domain
from itembank.items.models import ItemVersion
from itembank.loop.targets import targets_of
from itembank.parameters.models import ModelName, ParameterRecord

SPAN = 2.0
LOWEST_SLOPE = 0.8 * 1.7  # Urry's slopes are on the metric D = 1.7
HIGHEST_GUESSING = 0.3


@dataclass(frozen=True)
class Check:
    """`is_met` is None where the rule applies to no item. `n` counts those that it applies to."""

    name: str
    is_met: bool | None
    n: int
    text: str


def health_of(domain: Domain, among: list[ItemVersion] | None = None) -> list[Check]:
    """Of the approved, calibrated items: all of the domain's, or those `among` these."""
    pool = ParameterRecord.objects.filter(adoptions__is_current=True)
    if among is None:
        pool = pool.filter(version__in=ItemVersion.objects.filter(item__domain=domain).current())
    else:
        pool = pool.filter(version__among=[version.pk for version in among])
    sloped, guessed = ~Q(model=ModelName.RASCH), Q(model=ModelName.THREE_PL)
    found = pool.aggregate(
        size=Count("pk"),
        easiest=Min("b"),
        hardest=Max("b"),
        sloped=Count("pk", filter=sloped),
        flat=Count("pk", filter=sloped & Q(a__lte=LOWEST_SLOPE)),
        guessed=Count("pk", filter=guessed),
        guessable=Count("pk", filter=Q(c__gte=HIGHEST_GUESSING)),
    )
    size, target = found["size"], targets_of(domain).items
    counted = _("Approved and calibrated items: {size} of the {target} wanted.")
    checks = [Check("size", size >= target, size, counted.format(size=size, target=target))]
    if not size:
        return checks
    spans = found["easiest"] <= -SPAN and found["hardest"] >= SPAN
    span = _("Difficulties run from {easiest:.1f} to {hardest:.1f}. They should reach −2 and 2.")
    flat = _("Items that separate candidates weakly (slope 1.36 or less): {flat} of {sloped}.")
    guessable = _("Items that are easy to guess (c of 0.3 or more): {guessable} of {guessed}.")
    return [
        *checks,
        Check("span", spans, size, span.format(**found).replace("-", "−")),
        Check("slopes", not found["flat"], found["sloped"], flat.format(**found))
        if found["sloped"]
        else Check("slopes", None, 0, _("Rasch items all have the same slope.")),
        Check("guessing", not found["guessable"], found["guessed"], guessable.format(**found))
        if found["guessed"]
        else Check("guessing", None, 0, _("Only 3PL items have a guessing parameter.")),
    ]
