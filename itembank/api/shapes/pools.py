from rest_framework import serializers

from itembank.pools.designs import booklets_of
from itembank.pools.models import DeliveryToken, Design, Pool, Release
from itembank.pools.releases import withdrawn
from itembank.pools.saved import definition_of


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
        return list(release.items.values_list("version__structured_id", flat=True))

    def get_withdrawn(self, release: Release) -> list[str]:
        """The items that have been retired, or had their key corrected, since."""
        return list(withdrawn(release.items.all()).values_list("version__structured_id", flat=True))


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
        return list(definition_of(pool).items)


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
