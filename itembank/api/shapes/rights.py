from rest_framework import serializers

from itembank.api.shapes.items import RightsShape
from itembank.items.models import EvidenceFile, Media


class EvidenceShape(serializers.ModelSerializer):
    class Meta:
        model = EvidenceFile
        fields = ["id", "name", "size", "at"]


class LicenceShape(RightsShape):
    items = serializers.IntegerField(source="item_count")
    media = serializers.IntegerField(source="media_count")
    files = serializers.IntegerField(source="file_count")

    class Meta(RightsShape.Meta):
        fields = ["id", "revision", *RightsShape.Meta.fields, "items", "media", "files"]


class MediaRightsShape(serializers.ModelSerializer):
    rights = RightsShape(allow_null=True)

    class Meta:
        model = Media
        fields = ["name", "source", "rights"]


class ConcernShape(serializers.Serializer):
    item = serializers.CharField(source="version")
    media = serializers.CharField(allow_null=True, help_text="Null for the item's own rights.")
    code = serializers.CharField(help_text="rights_unclear, rights_expired or rights_ending.")
    reason = serializers.CharField()
