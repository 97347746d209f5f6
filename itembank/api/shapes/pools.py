from rest_framework import serializers

from itembank.pools.models import Release
from itembank.pools.releases import withdrawn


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
