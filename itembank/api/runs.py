"""The results of analyses, their adoption, and the scales."""

from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from itembank.analyses.adoption import adopt_run
from itembank.analyses.descriptions import describe_run, describe_runs
from itembank.analyses.models import Kind
from itembank.analyses.orders import LinkMethod, repeat_order, scale_of
from itembank.analyses.runs import find_run, listed_runs
from itembank.analyses.tables import download_table
from itembank.api.base import FILE, BankView, download
from itembank.api.shapes.analyses import RunShape, ScaleShape
from itembank.api.shapes.jobs import JobShape
from itembank.parameters.history import update_scale


class Choice(serializers.Serializer):
    items = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="By default all firm estimates."
    )
    reason = serializers.CharField(default="", allow_blank=True)


class Repetition(serializers.Serializer):
    link = serializers.ChoiceField(LinkMethod.choices, required=False)


class PersonIds(serializers.Serializer):
    ids = serializers.FileField(required=False, help_text="A table that holds the persons' IDs.")


class Reporting(serializers.Serializer):
    reporting_mean = serializers.FloatField()
    reporting_sd = serializers.FloatField()


@extend_schema(tags=["analyses"])
class RunView(BankView):
    serializer_class = RunShape


class Runs(RunView):
    @extend_schema(responses=RunShape(many=True), operation_id="banks_runs_list")
    def get(self, request: Request, bank: str) -> Response:
        """The bank's runs, newest first."""
        return self.listing(listed_runs(self.bank), lambda page: describe_runs(page, self.bank))


class OneRun(RunView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, bank: str, pk: int) -> Response:
        """A run with all its figures and rows, under the keys that its command prints."""
        return Response(describe_run(find_run(self.bank, pk)))


class Adoption(RunView):
    @extend_schema(request=Choice, responses=OpenApiTypes.OBJECT)
    def post(self, request: Request, bank: str, pk: int) -> Response:
        """Adopt a run's item parameters or position effects."""
        given, run = self.given(Choice), find_run(self.bank, pk)
        return Response(adopt_run(self.actor, run, given.get("items"), given["reason"]))


class Again(RunView):
    @extend_schema(request=Repetition, responses={202: JobShape})
    def post(self, request: Request, bank: str, pk: int) -> Response:
        """Repeat a run by today's keys. With `link`, a calibration is linked to the scale."""
        return self.start(repeat_order(find_run(self.bank, pk), **self.given(Repetition)))


class Comparison(RunView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, bank: str, pk: int) -> Response:
        """A calibration beside the other models of the same answers."""
        from itembank.analyses.comparison import compare_runs

        return Response(compare_runs(find_run(self.bank, pk)))


class Table(RunView):
    @extend_schema(responses=FILE)
    def get(self, request: Request, bank: str, pk: int, extension: str) -> FileResponse:
        """A run's figures and items as csv or xlsx."""
        return download(*download_table(self.actor, find_run(self.bank, pk), extension))


class Scores(RunView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=PersonIds, responses=FILE)
    def post(self, request: Request, bank: str, pk: int) -> FileResponse:
        """The score file of a scoring run, with the IDs that are supplied."""
        from itembank.analyses.score_files import download_scores
        from itembank.loop.scores import read_ids

        run = find_run(self.bank, pk, Kind.SCORES)
        identifiers = read_ids(self.given(PersonIds).get("ids"))
        return download(*download_scores(self.actor, run, identifiers))


@extend_schema(tags=["analyses"])
class OneScale(BankView):
    serializer_class = ScaleShape

    def get(self, request: Request, bank: str, domain: str) -> Response:
        """A domain's population, position effects and reporting scale."""
        return Response(ScaleShape(scale_of(self.bank.domain(domain)).state).data)

    @extend_schema(request=Reporting)
    def patch(self, request: Request, bank: str, domain: str) -> Response:
        """Set the mean and standard deviation of reported scores."""
        update_scale(self.actor, scale_of(self.bank.domain(domain)), **self.given(Reporting))
        return self.get(request, bank, domain)


urlpatterns = [
    path("runs/", Runs.as_view()),
    path("runs/<int:pk>/", OneRun.as_view()),
    path("runs/<int:pk>/adopt/", Adoption.as_view()),
    path("runs/<int:pk>/again/", Again.as_view()),
    path("runs/<int:pk>/comparison/", Comparison.as_view()),
    path("runs/<int:pk>/table.<slug:extension>", Table.as_view()),
    path("runs/<int:pk>/scores/", Scores.as_view()),
    path("scales/<str:domain>/", OneScale.as_view()),
]
