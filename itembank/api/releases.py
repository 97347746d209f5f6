from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from itembank.api.base import BankView
from itembank.api.shapes.jobs import JobShape
from itembank.api.shapes.pools import DeliveryTokenShape, ReadinessShape, ReleaseShape
from itembank.banks.permissions import Can
from itembank.loop.pools import recipe_for
from itembank.loop.readiness import check_release
from itembank.loop.release_jobs import release_order
from itembank.pools import delivery, releases
from itembank.pools.comparison import compare_releases
from itembank.pools.models import Kind


class ReleaseScope(serializers.Serializer):
    domain = serializers.CharField(required=False)
    pool = serializers.CharField(required=False, help_text="A saved pool, in place of a domain.")
    kind = serializers.ChoiceField(Kind.choices, default=Kind.POOL)
    purpose = serializers.CharField(default="", allow_blank=True)
    length = serializers.IntegerField(required=False, help_text="Of a CAT; 30, or the pool's.")
    pilot = serializers.BooleanField(
        default=False, help_text="A form takes uncalibrated items too."
    )


class NewRelease(ReleaseScope):
    name = serializers.CharField()
    background = serializers.BooleanField(
        default=False, help_text="Do it in a job, as suits a pool with exposure control."
    )


class NewDeliveryToken(serializers.Serializer):
    name = serializers.CharField(max_length=100)
    days = serializers.IntegerField(default=365)


class MadeDeliveryToken(DeliveryTokenShape):
    token = serializers.CharField()

    class Meta(DeliveryTokenShape.Meta):
        fields = [*DeliveryTokenShape.Meta.fields, "token"]


@extend_schema(tags=["releases"])
class Releases(BankView):
    serializer_class = ReleaseShape

    @extend_schema(responses=ReleaseShape(many=True))
    def get(self, request: Request, bank: str) -> Response:
        """The bank's releases, newest first."""
        return self.listing(self.bank.releases.select_related("domain"))

    @extend_schema(request=NewRelease, responses={201: ReleaseShape, 202: JobShape})
    def post(self, request: Request, bank: str) -> Response:
        """Freeze the usable items of a domain or pool. The others are named, with the reason."""
        given = self.given(NewRelease)
        name = given.pop("name")
        if given.pop("background"):
            return self.start(release_order(self.bank, name, **given))
        release = releases.freeze_release(self.actor, recipe_for(self.bank, **given), name)
        return Response(ReleaseShape(release).data, status=201)


class ReleaseCheck(BankView):
    @extend_schema(tags=["releases"], request=ReleaseScope, responses=ReadinessShape)
    def post(self, request: Request, bank: str) -> Response:
        """Check what a release would be, without freezing it."""
        recipe = recipe_for(self.bank, **self.given(ReleaseScope))
        return Response(ReadinessShape(check_release(recipe)).data)


@extend_schema(tags=["releases"])
class OneRelease(BankView):
    serializer_class = ReleaseShape

    def get(self, request: Request, bank: str, name: str) -> Response:
        """A release's items and checksum."""
        return Response(ReleaseShape(releases.find_release(self.bank, name)).data)


class Changes(BankView):
    @extend_schema(tags=["releases"], responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, bank: str, name: str, before: str) -> Response:
        """The items `added`, `removed` and `changed` since another release, and the `settings`."""
        pair = (releases.find_release(self.bank, each) for each in (before, name))
        return Response(compare_releases(*pair))


@extend_schema(tags=["releases"])
class DeliveryTokens(BankView):
    serializer_class = DeliveryTokenShape
    read_needs = Can.MAINTAIN

    @extend_schema(responses=DeliveryTokenShape(many=True))
    def get(self, request: Request, bank: str, name: str) -> Response:
        """The tokens that can download this release."""
        return self.listing(releases.find_release(self.bank, name).tokens.all())

    @extend_schema(request=NewDeliveryToken, responses={201: MadeDeliveryToken})
    def post(self, request: Request, bank: str, name: str) -> Response:
        """Make a token for /api/delivery/FORMAT/. It is shown only now."""
        release = releases.find_release(self.bank, name)
        token, secret = delivery.create_delivery_token(
            self.actor, release, **self.given(NewDeliveryToken)
        )
        return Response({**DeliveryTokenShape(token).data, "token": secret}, status=201)


class OneDeliveryToken(BankView):
    @extend_schema(tags=["releases"], responses={204: None})
    def delete(self, request: Request, bank: str, name: str, pk: int) -> Response:
        """Revoke the token."""
        delivery.revoke_delivery_token(self.actor, releases.find_release(self.bank, name), pk)
        return Response(status=204)


urlpatterns = [
    path("releases/", Releases.as_view()),
    path("release-check/", ReleaseCheck.as_view()),
    path("releases/<str:name>/", OneRelease.as_view()),
    path("releases/<str:name>/changes-since/<str:before>/", Changes.as_view()),
    path("releases/<str:name>/tokens/", DeliveryTokens.as_view()),
    path("releases/<str:name>/tokens/<int:pk>/", OneDeliveryToken.as_view()),
]
