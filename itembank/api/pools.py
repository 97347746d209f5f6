from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from itembank.api.base import BankView
from itembank.api.shapes.pools import ReleaseShape
from itembank.pools import releases
from itembank.pools.models import Kind


class NewRelease(serializers.Serializer):
    domain = serializers.CharField()
    name = serializers.CharField()
    kind = serializers.ChoiceField(Kind.choices, default=Kind.POOL)
    purpose = serializers.CharField(default="", allow_blank=True)


@extend_schema(tags=["releases"])
class Releases(BankView):
    serializer_class = ReleaseShape

    @extend_schema(responses=ReleaseShape(many=True))
    def get(self, request: Request, bank: str) -> Response:
        """The bank's releases, newest first."""
        return self.listing(self.bank.releases.select_related("domain"))

    @extend_schema(request=NewRelease, responses={201: ReleaseShape})
    def post(self, request: Request, bank: str) -> Response:
        """Freeze the usable items of a domain. The others are named, with the reason."""
        given = self.given(NewRelease)
        release = releases.create_release(
            self.actor, self.bank.domain(given.pop("domain")), **given
        )
        return Response(ReleaseShape(release).data, status=201)


@extend_schema(tags=["releases"])
class OneRelease(BankView):
    serializer_class = ReleaseShape

    def get(self, request: Request, bank: str, name: str) -> Response:
        """A release's items and checksum."""
        return Response(ReleaseShape(releases.find_release(self.bank, name)).data)


urlpatterns = [
    path("releases/", Releases.as_view()),
    path("releases/<str:name>/", OneRelease.as_view()),
]
