from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from itembank.api.shapes.fields import OptionalText
from itembank.drift.lookup import is_up_to_date, verdicts_in
from itembank.drift.models import MaintenanceReport, Verdict, Watch
from itembank.drift.wording import describe


class VerdictShape(serializers.ModelSerializer):
    """`shift` is in logits, and negative where the item has become easier."""

    id = serializers.CharField(source="version")
    source_id = OptionalText(source="version.item.source_id")
    kind = OptionalText()
    since = OptionalText()
    interval = serializers.ListField(child=serializers.FloatField(), allow_null=True)
    alarm = serializers.BooleanField(help_text="An alarm waits for a decision.")
    meaning = serializers.SerializerMethodField()

    class Meta:
        model = Verdict
        fields = [
            *("id", "source_id", "status", "kind", "shift", "se", "interval", "since", "n"),
            *("banked", "current", "exposure", "alarm", "meaning", "details"),
        ]

    def get_meaning(self, verdict: Verdict) -> str:
        return describe(verdict)


class WatchShape(serializers.ModelSerializer):
    domain = serializers.CharField(source="domain.code")
    up_to_date = serializers.SerializerMethodField()
    items = serializers.SerializerMethodField()

    class Meta:
        model = Watch
        fields = ["domain", "checked_at", "up_to_date", "summary", "items"]

    def get_up_to_date(self, watch: Watch) -> bool:
        return is_up_to_date(watch.domain)

    @extend_schema_field(VerdictShape(many=True))
    def get_items(self, watch: Watch) -> Any:
        return VerdictShape(verdicts_in(watch.domain), many=True).data


class MaintenanceReportShape(serializers.ModelSerializer):
    class Meta:
        model = MaintenanceReport
        fields = ["id", "created_at", "findings"]
