"""The orders of the item list."""

from django.db.models import Exists, F, OuterRef, Subquery
from django.utils.translation import gettext_lazy as _

from itembank.items.models import VersionQuerySet
from itembank.parameters.history import CALIBRATED
from itembank.parameters.models import Adoption, ParameterRecord

ORDERS = {
    "id": _("ID"),
    "-id": _("ID, descending"),
    "title": _("Title"),
    "-title": _("Title, descending"),
    "-saved": _("Last saved first"),
    "saved": _("Longest unchanged first"),
    "b": _("Easiest first"),
    "-b": _("Hardest first"),
}
_COLUMNS = {"id": "place", "title": "sort_title", "saved": "saved_at"}


def in_order(versions: VersionQuerySet, order: str) -> VersionQuerySet:
    """By difficulty, those without parameters come last."""
    sign, name = "-" * order.startswith("-"), order.lstrip("-")
    if name in _COLUMNS:
        return versions.order_by(f"{sign}{_COLUMNS[name]}", f"{sign}item_id")
    current = Adoption.objects.filter(version=OuterRef("pk"), is_current=True)
    by_b, by_record = ((F(n).desc if sign else F(n).asc)(nulls_last=True) for n in ("b", "record"))
    return versions.alias(
        b=Subquery(current.values("record__b")), record=Subquery(current.values("record"))
    ).order_by(by_b, by_record, "place", "item_id")


def first_keys(
    versions: VersionQuerySet, order: str, needed: int, limit: int
) -> tuple[list[int], int]:
    """As `in_order`, and their number up to `limit`. It never sorts more than that many."""
    if order.lstrip("-") in _COLUMNS or versions.values("pk")[:limit].count() < limit:
        keys = list(in_order(versions, order).values_list("pk", flat=True)[:limit])
        return keys, len(keys)
    records = ParameterRecord.objects.filter(
        Exists(Adoption.objects.filter(record=OuterRef("pk"), is_current=True)),
        Exists(versions.filter(pk=OuterRef("version"))),
    ).order_by(order, order.replace("b", "pk"))
    keys = list(records.values_list("version", flat=True)[:needed])
    rest = in_order(versions.filter(~CALIBRATED), "id").values_list("pk", flat=True)
    return [*keys, *rest[: needed - len(keys)]], limit
