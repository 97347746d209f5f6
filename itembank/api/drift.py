from django.urls import path
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from itembank.api.base import BankView
from itembank.api.shapes.drift import MaintenanceReportShape, WatchShape
from itembank.api.shapes.jobs import JobShape
from itembank.drift.lookup import check_order, find_watched
from itembank.drift.models import Action, Watch
from itembank.errors import NotFound
from itembank.loop.alarms import decide
from itembank.loop.schedule import maintenance_order


class DriftDecision(serializers.Serializer):
    action = serializers.ChoiceField(Action.choices)
    reason = serializers.CharField(default="", allow_blank=True)


@extend_schema(tags=["drift"])
class Drift(BankView):
    serializer_class = WatchShape

    def get(self, request: Request, bank: str, domain: str) -> Response:
        """The verdicts of the last check, most pressing first. Every new batch starts a check."""
        if watch := Watch.objects.filter(domain=self.bank.domain(domain)).first():
            return Response(WatchShape(watch).data)
        raise NotFound(_("This domain has not been checked for drift yet."))

    @extend_schema(request=None, responses={202: JobShape})
    def post(self, request: Request, bank: str, domain: str) -> Response:
        """Start a check."""
        return self.start(check_order(self.bank.domain(domain)))


@extend_schema(tags=["drift"])
class Decide(BankView):
    serializer_class = DriftDecision

    @extend_schema(responses={202: JobShape})
    def post(self, request: Request, bank: str, id: str) -> Response:
        """Decide on an alarm. The job that follows is the recalibration, or else a new check."""
        job = decide(self.actor, find_watched(self.bank, id), **self.given(DriftDecision))
        return Response(JobShape(job).data, status=202)


@extend_schema(tags=["drift"])
class Maintenance(BankView):
    serializer_class = MaintenanceReportShape

    @extend_schema(responses=MaintenanceReportShape(many=True))
    def get(self, request: Request, bank: str) -> Response:
        """The maintenance reports, newest first."""
        return self.listing(self.bank.maintenance_reports.all())

    @extend_schema(request=None, responses={202: JobShape})
    def post(self, request: Request, bank: str) -> Response:
        """Start maintenance now."""
        return self.start(maintenance_order())


urlpatterns = [
    path("drift/<str:domain>/", Drift.as_view()),
    path("items/<str:id>/drift-decision/", Decide.as_view()),
    path("maintenance/", Maintenance.as_view()),
]
