from typing import Any

from rest_framework import serializers

from itembank.simulations.models import Simulation


class SimulationShape(serializers.Serializer):
    """The main keys. The maintainers' manual lists the others."""

    id = serializers.IntegerField()
    title = serializers.CharField()
    created_at = serializers.DateTimeField()
    request = serializers.DictField()
    reliability = serializers.FloatField()
    max_exposure = serializers.FloatField()
    recommendation = serializers.DictField()
    by_length = serializers.ListField(child=serializers.DictField(), required=False)


def summarise(simulation: Simulation) -> dict[str, Any]:
    return {
        "id": simulation.pk,
        "title": simulation.title,
        "created_at": simulation.created_at.isoformat(),
        "request": simulation.request,
        **simulation.summary,
    }


def describe(simulation: Simulation) -> dict[str, Any]:
    return summarise(simulation) | simulation.details
