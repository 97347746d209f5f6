"""The reusable parts of pages. Every template can use these without loading them."""

from string import ascii_uppercase
from typing import Any

from django import template
from django.template.defaultfilters import truncatechars
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from itembank.banks.models import Bank
from itembank.items import markup
from itembank.items.comparison import Part

register = template.Library()

_TONES = {
    "good": ("approved", "done", "stable", "adopted"),
    "busy": ("in_review", "queued", "running"),
    "warn": ("changes_requested", "watch", "stale"),
    "bad": ("failed", "drifted"),
}
_TONE_OF = {state: tone for tone, states in _TONES.items() for state in (tone, *states)}


@register.simple_tag
def badge(state: str, label: str) -> SafeString:
    """`state` is a known status or a tone (good, busy, warn, bad). Any other is grey."""
    return format_html('<span class="badge {}">{}</span>', _TONE_OF.get(state, ""), label)


@register.inclusion_tag("parts/stat.html")
def stat(label: str, value: Any, meaning: str = "") -> dict[str, Any]:
    """A figure with a plain sentence on what it means. Goes inside `<dl class="stats">`."""
    return {"label": label, "value": value, "meaning": meaning}


@register.simple_block_tag
def empty(content: str, title: str) -> SafeString:
    """For a page or card with nothing to show. The content says what to do next."""
    return format_html('<div class="empty"><h2>{}</h2>{}</div>', title, content)


@register.filter
def number(value: Any, places: int = 2) -> str:
    return f"{value:z,.{places}f}".replace("-", "−") if isinstance(value, int | float) else "–"


@register.filter
def percent(value: Any, places: int = 0) -> str:
    return f"{value:z.{places}%}" if isinstance(value, int | float) else "–"


@register.filter
def in_brief(value: Any) -> str:
    """JSON as a line for people, without what is empty."""
    if isinstance(value, dict):
        said = ((str(name).replace("_", " "), inner) for name, inner in value.items() if inner)
        return "; ".join(
            name if inner is True else f"{name}: {truncatechars(in_brief(inner), 80)}"
            for name, inner in said
        )
    return ", ".join(map(in_brief, value[:40])) if isinstance(value, list) else str(value)


@register.filter
def letter(index: int) -> str:
    return ascii_uppercase[index]


@register.filter
def content(html: str, bank: Bank) -> SafeString:
    """Item content, cleaned once more so that safety does not rest on how it was stored."""
    return mark_safe(markup.with_media_at(markup.sanitise(html), media_prefix(bank)))


@register.filter
def sides(part: Part, bank: Bank) -> list[SafeString]:
    return [mark_safe(markup.with_media_at(html, media_prefix(bank))) for html in part.sides]


def media_prefix(bank: Bank) -> str:
    return reverse("media", args=[bank.slug, "-"]).removesuffix("-")
