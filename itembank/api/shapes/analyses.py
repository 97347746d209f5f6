from typing import Any

from rest_framework import serializers

from itembank.analyses.models import Run
from itembank.analyses.runs import is_stale, stale_among
from itembank.banks.models import Bank
from itembank.parameters.models import ScaleState


class RunShape(serializers.ModelSerializer):
    """`summary` has the main figures, which depend on the kind."""

    run = serializers.IntegerField(source="pk")
    domain = serializers.CharField(source="domain.code", allow_null=True)
    batches: Any = serializers.StringRelatedField(many=True)
    stale = serializers.SerializerMethodField()

    class Meta:
        model = Run
        fields = [
            *("run", "kind", "title", "domain", "batches", "started_at", "stale"),
            *("settings", "rules", "software", "summary"),
        ]

    def get_stale(self, run: Run) -> bool:
        return run.pk in self.context["stale"] if "stale" in self.context else is_stale(run)


class ScaleShape(serializers.ModelSerializer):
    """`position_effects` has the first position, the last and the effect of each band."""

    defined_by = serializers.CharField(source="scale.defined_by")

    class Meta:
        model = ScaleState
        fields = [
            *("defined_by", "mean", "variance", "position_effects"),
            *("reporting_mean", "reporting_sd"),
        ]


def describe_runs(runs: list[Run], bank: Bank) -> Any:
    return RunShape(runs, many=True, context={"stale": stale_among(runs, bank)}).data


def describe_run(run: Run) -> dict[str, Any]:
    """The run with all its figures and rows."""
    described = dict(RunShape(run).data)
    summary = described.pop("summary")
    return described | summary | {k: v for k, v in run.details.items() if k != "charts"}
