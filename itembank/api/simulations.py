from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from itembank.api.base import BankView
from itembank.api.shapes.jobs import JobShape
from itembank.api.shapes.simulations import SimulationShape, describe, summarise
from itembank.simulations import orders
from itembank.simulations.models import Source


class NewSimulation(serializers.Serializer):
    domain = serializers.CharField(required=False)
    release = serializers.CharField(required=False)
    pool = serializers.CharField(required=False)
    items = serializers.ChoiceField(Source.choices, source="source", required=False)
    purpose = serializers.CharField(required=False, allow_blank=True)
    settings = serializers.DictField(required=False, help_text="CAT settings, such as max_length")
    examinees = serializers.IntegerField(required=False)
    seed = serializers.IntegerField(required=False)
    reliability = serializers.FloatField(required=False, help_text="The wanted one")
    seconds = serializers.FloatField(required=False, help_text="For items with no known time")
    model = serializers.CharField(required=False, help_text="rasch or 3pl, if provisional")
    planned_items = serializers.IntegerField(required=False)
    planned_options = serializers.IntegerField(required=False)


@extend_schema(tags=["simulations"])
class Simulations(BankView):
    serializer_class = SimulationShape

    @extend_schema(responses=SimulationShape(many=True))
    def get(self, request: Request, bank: str) -> Response:
        """The bank's simulations, newest first, without their tables."""
        rows = orders.listed_simulations(self.bank)
        return self.listing(rows, lambda page: [summarise(row) for row in page])

    @extend_schema(request=NewSimulation, responses={202: JobShape})
    def post(self, request: Request, bank: str) -> Response:
        """Simulate an adaptive test. The job's result names the `simulation`."""
        asked = orders.request_for(self.bank, **self.given(NewSimulation))
        return self.start(orders.simulation_order(self.bank, asked))


@extend_schema(tags=["simulations"])
class OneSimulation(BankView):
    serializer_class = SimulationShape

    def get(self, request: Request, bank: str, pk: int) -> Response:
        """All that a simulation found."""
        return Response(describe(orders.find_simulation(self.bank, pk)))


urlpatterns = [
    path("simulations/", Simulations.as_view()),
    path("simulations/<int:pk>/", OneSimulation.as_view()),
]
