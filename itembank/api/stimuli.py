from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from itembank.api.base import BankView
from itembank.api.shapes.items import ItemShape, describe_items
from itembank.banks.permissions import Can
from itembank.items import stimuli
from itembank.items.lookup import find_versions


class NewStimulus(serializers.Serializer):
    title = serializers.CharField(max_length=1000)
    pages = serializers.ListField(child=serializers.CharField(trim_whitespace=False))


class StimulusShape(NewStimulus):
    id = serializers.IntegerField(source="stimulus_id", read_only=True)
    version = serializers.IntegerField(source="number", help_text="When editing: the one you read.")


class Pinning(serializers.Serializer):
    version = serializers.IntegerField(required=False, help_text="By default the newest.")
    items = serializers.ListField(child=serializers.CharField())


class Choosing(serializers.Serializer):
    version = serializers.IntegerField(required=False)


@extend_schema(tags=["shared stimuli"])
class StimulusView(BankView):
    serializer_class = StimulusShape
    write_needs = Can.WRITE


class Stimuli(StimulusView):
    @extend_schema(responses=StimulusShape(many=True))
    def get(self, request: Request, bank: str) -> Response:
        """The newest version of each shared stimulus."""
        return self.listing(stimuli.newest_stimuli(self.bank))

    @extend_schema(request=NewStimulus, responses={201: StimulusShape})
    def post(self, request: Request, bank: str) -> Response:
        """Write a passage or figure for several items."""
        saved = stimuli.save_stimulus(self.actor, self.bank, **self.given(NewStimulus))
        return Response(StimulusShape(saved).data, status=201)


class OneStimulus(StimulusView):
    @extend_schema(parameters=[OpenApiParameter("version", int)])
    def get(self, request: Request, bank: str, pk: int) -> Response:
        """One version, by default the newest."""
        asked = Choosing(data=request.query_params)
        asked.is_valid(raise_exception=True)
        found = stimuli.find_stimulus(self.bank, pk, asked.validated_data.get("version"))
        return Response(StimulusShape(found).data)

    def put(self, request: Request, bank: str, pk: int) -> Response:
        """Add a version. Items keep the one that they pin."""
        given = self.given(StimulusShape)
        base = stimuli.find_stimulus(self.bank, pk, given.pop("number"))
        saved = stimuli.save_stimulus(self.actor, self.bank, **given, base=base)
        return Response(StimulusShape(saved).data)


class StimulusItems(StimulusView):
    @extend_schema(responses=ItemShape(many=True))
    def get(self, request: Request, bank: str, pk: int) -> Response:
        """The items whose latest version shows the stimulus."""
        shared = stimuli.find_stimulus(self.bank, pk).stimulus
        return self.listing(stimuli.items_with(shared).values_list("pk", flat=True), describe_items)

    @extend_schema(request=Pinning, responses=ItemShape(many=True))
    def post(self, request: Request, bank: str, pk: int) -> Response:
        """Make the items show a version of it. For a frozen item, that starts its next version."""
        given = self.given(Pinning)
        shared = stimuli.find_stimulus(self.bank, pk, given.get("version"))
        pinned = stimuli.pin(self.actor, shared, find_versions(self.bank, given["items"]))
        return self.listing([version.pk for version in pinned], describe_items)


urlpatterns = [
    path("stimuli/", Stimuli.as_view()),
    path("stimuli/<int:pk>/", OneStimulus.as_view()),
    path("stimuli/<int:pk>/items/", StimulusItems.as_view()),
]
