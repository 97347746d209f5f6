"""The parts of pages that show an item's stage, comments and rights."""

from typing import Any

from django import template
from django.utils import timezone
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from itembank.items import markup, rights
from itembank.items.models import ItemVersion, Media
from itembank.items.rights.origin import facts_of
from itembank.loop.stages import Stage, stage_of
from itembank.reviews.comments import MENTION, threads_of

register = template.Library()


@register.inclusion_tag("reviews/trail.html")
def stage_trail(version: ItemVersion) -> dict[str, Any]:
    """The usual way of a version. A request for changes or retirement shows only when reached."""
    now = stage_of(version)
    aside = {Stage.CHANGES_REQUESTED, Stage.RETIRED} - {now}
    return {"stages": [stage for stage in Stage if stage not in aside], "now": now}


@register.simple_tag
def open_threads(version: ItemVersion) -> int:
    return threads_of(version.item).filter(resolved=False).count()


@register.filter
def with_mentions(text: str) -> SafeString:
    return mark_safe(MENTION.sub(r"<strong>\g<0></strong>", escape(text)))


@register.filter
def is_picture(media: Media) -> bool:
    return markup.tag_for(media.name) == "img"


@register.inclusion_tag("rights/card.html", takes_context=True)
def rights_card(context: template.Context, version: ItemVersion) -> dict[str, Any]:
    item = version.item
    media = list(Media.objects.filter(uses__version=version).select_related("rights"))
    slides = {slide.media for slide in version.content.slides}
    return {
        "bank": context["bank"],
        "can": context["can"],
        "version": version,
        "item": item,
        "obstacle": rights.obstacle(item, media, None, timezone.localdate()),
        "media": [each for each in media if each.name not in slides or each.source or each.rights],
        "origin": facts_of(item),
    }
