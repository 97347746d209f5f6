from typing import Any

from django import template

from exports.catalogue import FORMATS
from itembank.pools.models import Release

register = template.Library()


@register.inclusion_tag("exports/formats.html")
def export_formats(release: Release) -> dict[str, Any]:
    return {"bank": release.bank, "release": release, "formats": FORMATS}
