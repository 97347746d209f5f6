import io
import zipfile

from django.http import FileResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from itembank.api.base import BankView
from itembank.api.pools import BLUEPRINT
from itembank.api.shapes.jobs import JobShape
from itembank.api.shapes.pools import DesignShape, DesignSummaryShape, ReleaseShape
from itembank.pools import designs
from itembank.pools.printing import printed_files


class ItemSource(serializers.Serializer):
    domain = serializers.CharField(required=False)
    pool = serializers.CharField(required=False, help_text="A saved pool, in place of a domain.")


class PilotSection(ItemSource):
    length = serializers.IntegerField(help_text="Its items in one booklet.")
    block = serializers.IntegerField(required=False, help_text="So many items stay together.")


class NewPilot(serializers.Serializer):
    name = serializers.CharField()
    purpose = serializers.CharField(required=False, allow_blank=True)
    sections = PilotSection(many=True)
    drafts = serializers.BooleanField(default=False)


class NewForms(ItemSource):
    name = serializers.CharField()
    purpose = serializers.CharField(required=False, allow_blank=True)
    length = serializers.IntegerField(required=False)
    forms = serializers.IntegerField(required=False)
    blueprint = serializers.DictField(required=False, help_text=BLUEPRINT)
    theta = serializers.ListField(child=serializers.FloatField(), required=False)
    information = serializers.ListField(
        child=serializers.FloatField(), required=False, help_text="At least, at each theta."
    )
    minutes = serializers.FloatField(required=False)
    max_uses = serializers.IntegerField(required=False, help_text="Forms that an item may be in.")
    uncalibrated = serializers.IntegerField(required=False, help_text="Items in each form.")
    search_seconds = serializers.FloatField(required=False)


class Printing(serializers.Serializer):
    first = serializers.IntegerField(default=1)
    last = serializers.IntegerField(required=False)
    copies = serializers.IntegerField(default=1, help_text="Of each booklet, in the sheet.")


class BookletRelease(serializers.Serializer):
    name = serializers.CharField()


class Designs(BankView):
    serializer_class = DesignSummaryShape

    @extend_schema(tags=["designs"], responses=DesignSummaryShape(many=True))
    def get(self, request: Request, bank: str) -> Response:
        """The bank's pilots and assembled forms, newest first."""
        return self.listing(self.bank.designs.defer("booklets", "left_out"))


class Pilots(BankView):
    @extend_schema(tags=["designs"], request=NewPilot, responses={202: JobShape})
    def post(self, request: Request, bank: str) -> Response:
        """Design a pilot's booklets."""
        return self.start(designs.pilot_order(self.bank, **self.given(NewPilot)))


class Forms(BankView):
    @extend_schema(tags=["designs"], request=NewForms, responses={202: JobShape})
    def post(self, request: Request, bank: str) -> Response:
        """Assemble forms. A failed job's result has `shortfalls`, `demands` or `timed_out`."""
        return self.start(designs.forms_order(self.bank, **self.given(NewForms)))


class OneDesign(BankView):
    @extend_schema(tags=["designs"], responses=DesignShape)
    def get(self, request: Request, bank: str, name: str) -> Response:
        """Each booklet's items in order, and the report."""
        return Response(DesignShape(designs.find_design(self.bank, name)).data)


class Prints(BankView):
    @extend_schema(tags=["designs"], request=Printing, responses={(200, "application/zip"): bytes})
    def post(self, request: Request, bank: str, name: str) -> FileResponse:
        """The booklets, their key and the data-entry sheet. This freezes drafts in them."""
        design, buffer = designs.find_design(self.bank, name), io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for file, data in printed_files(self.actor, design, **self.given(Printing)).items():
                archive.writestr(file, data)
        buffer.seek(0)
        return FileResponse(buffer, as_attachment=True, filename=f"{design}.zip")


class BookletReleases(BankView):
    @extend_schema(tags=["designs"], request=BookletRelease, responses={201: ReleaseShape})
    def post(self, request: Request, bank: str, name: str, number: int) -> Response:
        """Freeze one booklet as a release of the kind "form"."""
        design = designs.find_design(self.bank, name)
        release = designs.release_booklet(self.actor, design, number, **self.given(BookletRelease))
        return Response(ReleaseShape(release).data, status=201)


urlpatterns = [
    path("designs/", Designs.as_view()),
    path("pilots/", Pilots.as_view()),
    path("forms/", Forms.as_view()),
    path("designs/<str:name>/", OneDesign.as_view()),
    path("designs/<str:name>/prints/", Prints.as_view()),
    path("designs/<str:name>/booklets/<int:number>/releases/", BookletReleases.as_view()),
]
