from collections.abc import Iterable
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from itembank.api.shapes.fields import OptionalText
from itembank.items.enemies import enemies_of
from itembank.items.models import ItemVersion, Rights
from itembank.loop.summaries import PARAMETERS, Summary, summaries
from itembank.parameters.history import adoptions_of
from itembank.parameters.models import Adoption, ParameterRecord
from itembank.pools.releases import releases_holding
from itembank.reviews.models import Task


class ParametersShape(serializers.ModelSerializer):
    """With D = 1. `steps` is empty for an item worth one point."""

    class Meta:
        model = ParameterRecord
        fields = PARAMETERS


class AdoptionShape(serializers.ModelSerializer):
    version = serializers.CharField()
    parameters = ParametersShape(source="record")

    class Meta:
        model = Adoption
        fields = ["version", "at", "is_current", "reason", "parameters"]


class RightsShape(serializers.ModelSerializer):
    purposes = serializers.ListField(child=serializers.CharField(), required=False)

    class Meta:
        model = Rights
        fields = ["holder", "licence", "purposes", "until", "evidence"]


class ItemShape(serializers.ModelSerializer):
    """One version of an item."""

    id = serializers.CharField()
    source_id = OptionalText()
    version = serializers.IntegerField()
    domain = serializers.CharField()
    subdomain = serializers.CharField()
    demand = serializers.CharField()
    format = OptionalText()
    pages = serializers.IntegerField()
    text = serializers.CharField()
    options = serializers.ListField(child=serializers.CharField())
    key = serializers.ListField(help_text="Option indexes from 0, or the accepted texts.")
    parameters = ParametersShape(allow_null=True)
    band = serializers.IntegerField(allow_null=True)
    expected_seconds = serializers.IntegerField(allow_null=True)
    tags = serializers.ListField(child=serializers.CharField())
    custom_fields = serializers.DictField(child=serializers.CharField())

    class Meta:
        model = ItemVersion
        fields = [
            *("id", "source_id", "version", "revision", "title", "status", "domain", "subdomain"),
            *("demand", "format", "max_score", "pages", "text", "options", "key", "parameters"),
            *("band", "expected_seconds", "tags", "custom_fields"),
        ]


class PinShape(serializers.Serializer):
    id = serializers.IntegerField(source="stimulus_id")
    version = serializers.IntegerField(source="number")


class Details(serializers.Serializer):
    stimulus = PinShape(allow_null=True)
    content = serializers.JSONField(source="data")
    source = serializers.CharField(source="item.source")  # type: ignore[assignment]
    origin = serializers.JSONField(source="item.origin")
    rights = RightsShape(source="item.rights", allow_null=True)
    versions = serializers.SerializerMethodField()
    history = serializers.SerializerMethodField()
    releases = serializers.SerializerMethodField()
    enemies = serializers.SerializerMethodField()

    def get_enemies(self, version: ItemVersion) -> list[str]:
        return [str(enemy) for enemy in enemies_of(version.item)]

    def get_releases(self, version: ItemVersion) -> list[str]:
        return releases_holding(version.item)

    def get_versions(self, version: ItemVersion) -> list[str]:
        return [str(each) for each in version.item.versions.order_by("number")]

    @extend_schema_field(AdoptionShape(many=True))
    def get_history(self, version: ItemVersion) -> Any:
        return AdoptionShape(adoptions_of(version.item), many=True).data


class ItemDetailShape(ItemShape, Details):
    class Meta(ItemShape.Meta):
        fields = [*ItemShape.Meta.fields, *Details().fields]


class TaskShape(serializers.ModelSerializer):
    item = serializers.CharField(source="version")

    class Meta:
        model = Task
        fields = ["id", "item", "kind", "reason", "details", "opened_at"]


def describe_items(keys: Iterable[int]) -> list[Summary]:
    """In the form of `ItemShape`, which would take many times as long to write them."""
    return [
        {name: item[name] for name in ItemShape.Meta.fields}
        | {name: item[name] or None for name in ("source_id", "format")}
        for item in summaries(keys)
    ]


def describe_item(version: ItemVersion) -> Summary:
    return describe_items([version.pk])[0] | Details(version).data
