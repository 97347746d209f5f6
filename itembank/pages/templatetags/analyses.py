"""The parts of pages that show a run."""

from typing import Any
from urllib.parse import urlencode

from django import template
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from itembank.analyses.flags import FLAGS
from itembank.analyses.models import Kind, Run
from itembank.analyses.orders import LinkMethod
from itembank.analyses.runs import Row, stale_among
from itembank.items.models import ItemVersion, Status
from itembank.pages.parts import badge, number
from itembank.parameters.history import current_records
from itembank.parameters.models import ModelName

register = template.Library()

WORDS = {
    **dict(ModelName.choices),
    **dict(LinkMethod.choices),
    # Why a figure is undefined
    "adaptive": _("It has no meaning in an adaptive test."),
    "no_answers": _("There are no answers."),
    "no_groups": _("No top and bottom group can be formed."),
    "no_times": _("The batch has no times."),
    "no_variance": _("Everybody scored the same."),
    "one_item": _("It needs more than one item."),
    "too_few_persons": _("Too few persons took the same items."),
    # Bands of the discrimination index
    "very_good": _("very good"),
    "good": _("good"),
    "fair": _("fair"),
    "weak": _("weak"),
    "poor": _("poor"),
    "reversed": _("reversed"),
    # Models of position and of dimensions
    "none": _("No position effects"),
    "common": _("The same effects for all items"),
    "by_item": _("Effects for each item"),
    "one": _("One dimension"),
    "several": _("Several dimensions"),
}


@register.filter
def words(code: str) -> Any:
    return WORDS.get(code, "")


@register.filter
def p_value(p: float | None) -> str:
    return "< 0.001" if isinstance(p, float) and p < 0.001 else number(p, 3)


@register.simple_tag
def figure(row: Row, name: str, places: int = 2) -> str:
    """A number, or N/A with the reason."""
    if why := row["undefined"].get(name):
        return format_html('<abbr title="{}">{}</abbr>', WORDS[why], _("N/A"))
    return number(row[name], places)


@register.simple_tag
def flag_badges(flags: list[str]) -> SafeString:
    badges = (badge("bad" if FLAGS[f].grave else "warn", FLAGS[f].label) for f in flags)
    return format_html_join(" ", "{}", ((each,) for each in badges))


@register.simple_tag(takes_context=True)
def sorting(context: Any, column: str, label: str) -> SafeString:
    """A heading that sorts by its column."""
    asked = context["request"].GET
    now = {column: "ascending", f"-{column}": "descending"}.get(asked.get("sort"), "none")
    query = {"sort": f"-{column}" if now == "ascending" else column}
    query |= {"flagged": "1"} if asked.get("flagged") else {}
    cell = '<th class="num" aria-sort="{}"><a href="?{}#items">{}</a></th>'
    return format_html(cell, now, urlencode(query), label)


@register.inclusion_tag("analyses/parts/chart.html")
def run_chart(
    run: Run, name: str, alt: str, item: str = "", narrow: bool = False
) -> dict[str, Any]:
    url = reverse("run-chart", args=[run.bank.slug, run.pk, name])
    return {"url": f"{url}?{urlencode({'item': item})}", "alt": alt, "narrow": narrow}


@register.filter
def scoring_url(run: Run) -> str:
    """The form that scores the run's persons by its estimates."""
    query = urlencode({"domain": run.settings["domain"], "run": run.pk})
    return f"{reverse('new-run', args=[run.bank.slug, Kind.SCORES.value])}?{query}"


@register.filter
def has_chart(run: Run, key: str) -> Any:
    """The IDs of the items that have this kind of chart."""
    return run.details.get("charts", {}).get(key, {})


@register.inclusion_tag("analyses/panel.html", takes_context=True)
def item_statistics(context: Any, version: ItemVersion) -> dict[str, Any]:
    """The newest run of each kind about this text, also from before a key correction."""
    bank, edition = context["bank"], version.item.versions.filter(edition=version.edition)
    names = list(edition.values_list("structured_id", flat=True))
    runs = bank.runs.filter(batches__items__version__in=edition)
    found = []
    for kind in (Kind.CLASSICAL, Kind.CALIBRATION, Kind.DIF):
        run = runs.filter(kind=kind).exclude(domain__in=bank.domains.exclude(items=version.item))
        if (newest := run.first()) and (row := next(filter(None, map(newest.row, names)), None)):
            found.append((newest, row, bool(stale_among([newest], bank))))
    uncalibrated = version.is_key_correction and not current_records([version])
    needs_run = uncalibrated and version.status != Status.RETIRED and runs.exists()
    return {**context.flatten(), "found": found, "needs_run": needs_run}
