from typing import Any

from rest_framework import serializers

from itembank.analyses.models import Run
from itembank.parameters.models import ScaleState


class RunShape(serializers.ModelSerializer):
    """`summary` has the main figures, which depend on the kind."""

    run = serializers.IntegerField(source="pk")
    domain = serializers.CharField(source="domain.code", allow_null=True)
    batches: Any = serializers.StringRelatedField(many=True)
    stale = serializers.BooleanField()

    class Meta:
        model = Run
        fields = [
            *("run", "kind", "title", "domain", "batches", "started_at", "stale"),
            *("settings", "rules", "software", "summary"),
        ]


class ScaleShape(serializers.ModelSerializer):
    """`position_effects` has the first position, the last and the effect of each band."""

    defined_by = serializers.CharField(source="scale.defined_by")

    class Meta:
        model = ScaleState
        fields = [
            *("defined_by", "mean", "variance", "position_effects"),
            *("reporting_mean", "reporting_sd"),
        ]
