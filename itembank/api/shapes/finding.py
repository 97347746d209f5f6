from typing import Any

from rest_framework import serializers

from itembank.api.shapes.fields import texts
from itembank.items.models import CustomField, SavedView


class AttributeChange(serializers.Serializer):
    """What is left out stays. Null, or an empty text for a field, removes the value."""

    band = serializers.IntegerField(
        required=False, allow_null=True, help_text="1 (very easy) to 5."
    )
    expected_seconds = serializers.IntegerField(required=False, allow_null=True)
    add_tags = texts()
    remove_tags = texts()
    fields = serializers.DictField(  # type: ignore[assignment]
        child=serializers.CharField(allow_blank=True), required=False, help_text="By name."
    )


class BulkOrder(serializers.Serializer):
    ids = texts(help_text="IDs or source IDs.")
    filters = serializers.DictField(
        child=serializers.CharField(),
        required=False,
        help_text="Those of `items/`, in place of IDs.",
    )
    attributes = AttributeChange(required=False)
    subdomain = serializers.CharField(required=False)
    demand = serializers.CharField(required=False)
    make_enemies = serializers.BooleanField(required=False)
    licence = serializers.IntegerField(required=False, min_value=1, help_text="Its id.")
    retire = serializers.CharField(required=False, help_text="The reason for retiring them.")
    token = serializers.CharField(required=False)
    background = serializers.BooleanField(
        default=False, help_text="With `token`: apply it in a job, whose result has `changed`."
    )


class EffectShape(serializers.Serializer):
    id = serializers.CharField(source="version.structured_id")
    new_id = serializers.CharField(source="id")
    changes = serializers.BooleanField()
    attributes = serializers.DictField(source="difference.details")
    starts_version = serializers.BooleanField()
    leaves_parameters_behind = serializers.BooleanField()
    leaves_review = serializers.BooleanField()
    gains_enemies = serializers.BooleanField()
    gains_licence = serializers.BooleanField()
    is_retiring = serializers.BooleanField()


class BulkResult(serializers.Serializer):
    applied = serializers.SerializerMethodField()
    token = serializers.CharField()
    items = EffectShape(source="effects", many=True)

    def get_applied(self, _preview: Any) -> bool:
        return self.context["applied"]


class TwinShape(serializers.Serializer):
    id = serializers.CharField(source="version.structured_id")
    title = serializers.CharField(source="version.title")
    likeness = serializers.FloatField(help_text="The share of words and word pairs in common.")


class ViewShape(serializers.ModelSerializer):
    query = serializers.CharField(max_length=10_000, help_text="Such as `domain=M&status=draft`.")
    shared = serializers.BooleanField(source="is_shared", default=False)

    class Meta:
        model = SavedView
        fields = ["id", "name", "query", "shared"]


class FieldShape(serializers.ModelSerializer):
    key = serializers.CharField(read_only=True, help_text="Its name as a filter and a column.")
    choices = texts()

    class Meta:
        model = CustomField
        fields = ["id", "name", "key", "kind", "choices"]
