from collections.abc import Iterable
from typing import Any

from django.db.models import prefetch_related_objects
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from itembank.api.shapes.fields import OptionalText
from itembank.items import markup
from itembank.items.enemies import enemies_of
from itembank.items.models import ItemVersion, Rights
from itembank.parameters.history import adoptions_of, current_records
from itembank.parameters.models import Adoption, ParameterRecord
from itembank.pools.releases import releases_holding
from itembank.reviews.models import Task


class ParametersShape(serializers.ModelSerializer):
    """With D = 1. `steps` is empty for an item worth one point."""

    class Meta:
        model = ParameterRecord
        fields = ["model", "a", "b", "c", "steps", "se_a", "se_b", "n", "origin"]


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

    id = serializers.CharField(source="structured_id")
    source_id = OptionalText(source="item.source_id")
    version = serializers.IntegerField(source="number")
    domain = serializers.CharField(source="item.domain.code")
    subdomain = serializers.CharField()
    demand = serializers.CharField()
    format = OptionalText()
    pages = serializers.SerializerMethodField()
    text = serializers.CharField(source="content.text")
    options = serializers.SerializerMethodField()
    key = serializers.SerializerMethodField()
    parameters = serializers.SerializerMethodField()
    band = serializers.IntegerField(source="item.band", allow_null=True)
    expected_seconds = serializers.IntegerField(source="item.expected_seconds", allow_null=True)
    tags = serializers.ListField(source="item.tags.all", child=serializers.CharField())
    custom_fields = serializers.SerializerMethodField()

    class Meta:
        model = ItemVersion
        fields = [
            *("id", "source_id", "version", "revision", "title", "status", "domain", "subdomain"),
            *("demand", "format", "max_score", "pages", "text", "options", "key", "parameters"),
            *("band", "expected_seconds", "tags", "custom_fields"),
        ]

    def get_custom_fields(self, version: ItemVersion) -> dict[str, str]:
        return {value.field.name: value.text for value in version.item.field_values.all()}

    def get_pages(self, version: ItemVersion) -> int:
        return len(version.content.pages)

    def get_options(self, version: ItemVersion) -> list[str]:
        return [markup.plain(option) for option in version.content.options]

    def get_key(self, version: ItemVersion) -> list[int | str]:
        return list(version.content.response.key_list) if version.content.response else []

    @extend_schema_field(ParametersShape(allow_null=True))
    def get_parameters(self, version: ItemVersion) -> Any:
        return self.context["parameters"].get(version.pk)


class PinShape(serializers.Serializer):
    id = serializers.IntegerField(source="stimulus_id")
    version = serializers.IntegerField(source="number")


class ItemDetailShape(ItemShape):
    stimulus = PinShape(allow_null=True)
    content = serializers.JSONField(source="data")
    source = serializers.CharField(source="item.source")  # type: ignore[assignment]
    origin = serializers.JSONField(source="item.origin")
    rights = RightsShape(source="item.rights", allow_null=True)
    versions = serializers.SerializerMethodField()
    history = serializers.SerializerMethodField()
    releases = serializers.SerializerMethodField()
    enemies = serializers.SerializerMethodField()

    class Meta(ItemShape.Meta):
        fields = [
            *ItemShape.Meta.fields,
            "content",
            "stimulus",
            "source",
            "origin",
            "rights",
            "versions",
            "history",
            "releases",
            "enemies",
        ]

    def get_enemies(self, version: ItemVersion) -> list[str]:
        return [str(enemy) for enemy in enemies_of(version.item)]

    def get_releases(self, version: ItemVersion) -> list[str]:
        return releases_holding(version.item)

    def get_versions(self, version: ItemVersion) -> list[str]:
        return [str(each) for each in version.item.versions.order_by("number")]

    @extend_schema_field(AdoptionShape(many=True))
    def get_history(self, version: ItemVersion) -> Any:
        return AdoptionShape(adoptions_of(version.item), many=True).data


class TaskShape(serializers.ModelSerializer):
    item = serializers.CharField(source="version")

    class Meta:
        model = Task
        fields = ["id", "item", "kind", "reason", "details", "opened_at"]


def describe_items(versions: Iterable[ItemVersion], shape: type[ItemShape] = ItemShape) -> Any:
    records = current_records(versions)
    versions = list(versions)
    prefetch_related_objects(versions, "item__tags", "item__field_values__field")
    parameters = dict(zip(records, ParametersShape(records.values(), many=True).data, strict=True))
    return shape(versions, many=True, context={"parameters": parameters}).data


def describe_item(version: ItemVersion) -> Any:
    return describe_items([version], ItemDetailShape)[0]
