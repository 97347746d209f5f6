from typing import Any

import msgspec
from rest_framework import serializers

from itembank.banks.models import Domain
from itembank.loop.coverage import coverage_of
from itembank.loop.gaps import what_to_write
from itembank.loop.pool_health import health_of


def _weights() -> serializers.DictField:
    return serializers.DictField(
        child=serializers.IntegerField(), required=False, help_text="Relative weights, by number."
    )


class TargetsShape(serializers.Serializer):
    items = serializers.IntegerField(required=False)
    reserve = serializers.IntegerField(required=False, help_text="In percent.")
    subdomains = _weights()
    demands = _weights()
    bands = _weights()


class CellShape(serializers.Serializer):
    number = serializers.IntegerField(source="column")
    name = serializers.CharField()
    items = serializers.IntegerField()
    target = serializers.IntegerField()


class CoverageRowShape(serializers.Serializer):
    subdomain = serializers.CharField()
    items = serializers.IntegerField()
    target = serializers.IntegerField()
    unrated = serializers.IntegerField()
    demands = CellShape(many=True)
    bands = CellShape(many=True)


class HealthShape(serializers.Serializer):
    name = serializers.CharField()
    met = serializers.BooleanField(source="is_met", allow_null=True)
    n = serializers.IntegerField()
    text = serializers.CharField()


class GapShape(serializers.Serializer):
    """Null means any."""

    domain = serializers.CharField(source="domain.code")
    subdomain = serializers.CharField()
    demand = serializers.CharField(allow_null=True)
    band = serializers.IntegerField(allow_null=True)
    count = serializers.IntegerField()


class CoverageShape(serializers.Serializer):
    targets = TargetsShape()
    subdomains = CoverageRowShape(many=True)
    health = HealthShape(many=True)
    to_write = GapShape(many=True)


def describe_coverage(domain: Domain) -> Any:
    coverage = coverage_of(domain)
    parts = {
        "targets": msgspec.structs.asdict(coverage.targets),
        "subdomains": coverage.rows,
        "health": health_of(domain),
        "to_write": what_to_write(coverage),
    }
    return CoverageShape(parts).data


class ClassShape(serializers.Serializer):
    number = serializers.IntegerField(required=False, help_text="Leave it out to add one.")
    name = serializers.CharField(allow_blank=True, help_text="Empty, to remove an unused one.")


class NumberedDomainShape(serializers.Serializer):
    """Subdomains and demands that a change leaves out stay as they are."""

    code = serializers.CharField()
    name = serializers.CharField()
    subdomains = ClassShape(many=True, required=False)
    demands = ClassShape(many=True, required=False)
