from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from rest_framework import serializers

from itembank.items.models import ItemVersion, Status
from itembank.pools.designs import booklets_of
from itembank.pools.models import DeliveryToken, Design, Pool, Release, ReleaseItem


def _shown(shape: Any) -> list[Any]:
    """All the rows of a list, so that one query serves them."""
    return list(shape.parent.instance) if shape.parent else [shape.instance]


def _by_first(rows: Iterable[tuple[Any, ...]]) -> dict[int, list[Any]]:
    groups = defaultdict(list)
    for key, *rest in rows:
        groups[key].append(rest)
    return groups


class LeftOutShape(serializers.Serializer):
    id = serializers.CharField()
    source_id = serializers.CharField(allow_null=True)
    code = serializers.CharField()
    reason = serializers.CharField()


class ReleaseShape(serializers.ModelSerializer):
    domain = serializers.CharField(source="domain.code")
    items = serializers.SerializerMethodField()
    left_out = LeftOutShape(many=True)
    withdrawn = serializers.SerializerMethodField()

    class Meta:
        model = Release
        fields = [
            "name",
            "domain",
            "kind",
            "purpose",
            "pool",
            "cat_settings",
            "created_at",
            "items",
            "left_out",
            "checksum",
            "withdrawn",
        ]

    def get_items(self, release: Release) -> list[str]:
        return [id for id, _status in self._entries[release.pk]]

    def get_withdrawn(self, release: Release) -> list[str]:
        """The items that have been retired, or had their key corrected, since."""
        return [id for id, status in self._entries[release.pk] if status == Status.RETIRED]

    @cached_property
    def _entries(self) -> dict[int, list[Any]]:
        entries = ReleaseItem.objects.filter(release__in=_shown(self))
        return _by_first(
            entries.values_list("release", "version__structured_id", "version__status")
        )


class CheckShape(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    tone = serializers.ChoiceField(["good", "warn", "bad"])
    text = serializers.CharField()
    ids = serializers.ListField(child=serializers.CharField())


class ReadinessShape(serializers.Serializer):
    ready = serializers.BooleanField()
    checks = CheckShape(many=True)
    items = serializers.ListField(child=serializers.CharField())
    left_out = LeftOutShape(many=True)


class PoolShape(serializers.ModelSerializer):
    """`items` are those picked by hand."""

    domain = serializers.CharField(source="domain.code")
    items = serializers.SerializerMethodField()

    class Meta:
        model = Pool
        fields = [
            "name",
            "domain",
            "purpose",
            "query",
            "items",
            "blueprint",
            "cat_settings",
            "revision",
        ]

    def get_items(self, pool: Pool) -> list[str]:
        return [id for (id,) in self._picked[pool.pk]]

    @cached_property
    def _picked(self) -> dict[int, list[Any]]:
        latest = ItemVersion.objects.filter(is_latest=True, item__pools__in=_shown(self))
        return _by_first(latest.order_by("place").values_list("item__pools", "structured_id"))


class DeliveryTokenShape(serializers.ModelSerializer):
    class Meta:
        model = DeliveryToken
        fields = ["id", "name", "expires_at"]


class DesignSummaryShape(serializers.ModelSerializer):
    class Meta:
        model = Design
        fields = ["name", "kind", "purpose", "created_at", "report"]


class DesignShape(DesignSummaryShape):
    booklets = serializers.SerializerMethodField()
    left_out = LeftOutShape(many=True)

    class Meta(DesignSummaryShape.Meta):
        fields = [*DesignSummaryShape.Meta.fields, "booklets", "left_out"]

    def get_booklets(self, design: Design) -> list[list[str]]:
        return [list(map(str, versions)) for versions in booklets_of(design)]
