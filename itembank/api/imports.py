from django.http import FileResponse
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from itembank.api.base import FILE, BankView, download
from itembank.api.shapes.banks import BatchShape
from itembank.api.shapes.jobs import JobShape
from itembank.banks.permissions import Can
from itembank.imports import deck_export, orders
from itembank.imports.examples import EXAMPLES, example
from itembank.items.models import VersionQuerySet
from itembank.loop.filters import ItemFilter


class ItemFiles(serializers.Serializer):
    files = serializers.ListField(child=serializers.FileField(), min_length=1)
    key_file = serializers.FileField(required=False)
    domain = serializers.CharField(required=False)
    subdomain = serializers.CharField(required=False)
    demand = serializers.CharField(required=False)
    scaling = serializers.FloatField(required=False, help_text="D, for a table that gives none.")
    sheet = serializers.CharField(required=False)
    columns = serializers.JSONField(required=False, help_text="From headings to column names.")
    dry_run = serializers.BooleanField(
        default=False, help_text="A preview: the job's result has each item as read."
    )
    skip_faulty = serializers.BooleanField(default=False)
    overwrite = serializers.BooleanField(default=False, help_text="A conflict ends in a new draft.")
    placeholders = serializers.BooleanField(
        default=False, help_text="For missing pictures and sound."
    )
    skip = serializers.JSONField(required=False, help_text='Such as [{"slide": 3}, {"row": 7}].')
    keys = serializers.JSONField(required=False, help_text='[{"at": {"slide": 3}, "key": "B"}]')
    classes = serializers.JSONField(
        required=False, help_text='[{"at": {"row": 7}, "domain": …, "subdomain": …, "demand": …}]'
    )


class ResponseFile(serializers.Serializer):
    file = serializers.FileField()
    name = serializers.CharField(required=False)
    date = serializers.DateField(required=False, help_text="For answers that bring no date.")
    release = serializers.CharField(required=False)
    timed_paper = serializers.BooleanField(default=False)
    values = serializers.ChoiceField(["scores", "options"], required=False)
    lowest_score = serializers.IntegerField(required=False)
    missing_codes = serializers.JSONField(required=False, help_text='Such as {"9": "omitted"}.')
    columns = serializers.JSONField(required=False, help_text="From headings to column names.")
    day_first = serializers.BooleanField(allow_null=True, default=None)
    sheet = serializers.CharField(required=False)


@extend_schema(tags=["items"])
class ImportItems(BankView):
    serializer_class = ItemFiles
    parser_classes = [MultiPartParser]
    write_needs = Can.WRITE

    @extend_schema(responses={202: JobShape})
    def post(self, request: Request, bank: str) -> Response:
        """Start importing decks, item tables or other banks."""
        return self.start(orders.items_order(**self.given(ItemFiles)))


@extend_schema(tags=["responses"])
class Batches(BankView):
    serializer_class = BatchShape
    parser_classes = [MultiPartParser]

    @extend_schema(responses=BatchShape(many=True))
    def get(self, request: Request, bank: str) -> Response:
        """The bank's batches of responses."""
        return self.listing(self.bank.batches.all())

    @extend_schema(request=ResponseFile, responses={202: JobShape})
    def post(self, request: Request, bank: str) -> Response:
        """Start importing responses. Sending the same answers again adds nothing."""
        return self.start(orders.responses_order(**self.given(ResponseFile)))


class DeckShape(serializers.Serializer):
    items = serializers.ListField(child=serializers.CharField())
    left_out = serializers.ListField(child=serializers.DictField())
    notes = serializers.ListField(child=serializers.CharField())


@extend_schema(tags=["items"], parameters=[*map(OpenApiParameter, ItemFilter.base_filters)])
class Deck(BankView):
    serializer_class = DeckShape
    read_needs = write_needs = Can.WRITE

    def get(self, request: Request, bank: str) -> Response:
        """What a deck of the filtered items would hold and leave out."""
        return Response(deck_export.select(self.actor, self.bank, self._versions()).summary)

    @extend_schema(request=None, responses=FILE)
    def post(self, request: Request, bank: str) -> FileResponse:
        """Download the filtered items as a PowerPoint deck, which shows their keys."""
        data, _selection = deck_export.export_deck(self.actor, self.bank, self._versions())
        return download(f"{self.bank.slug}.pptx", data)

    def _versions(self) -> VersionQuerySet:
        return ItemFilter.of_view(self.actor, self.bank, self.request.query_params).checked()


class Example(BankView):
    read_needs = Can.WRITE

    @extend_schema(
        tags=["items"],
        parameters=[OpenApiParameter("name", location="path", enum=EXAMPLES)],
        responses=FILE,
    )
    def get(self, request: Request, bank: str, name: str) -> FileResponse:
        """Download the PowerPoint template or an example table."""
        return download(name, example(self.bank, name))


urlpatterns = [
    path("deck/", Deck.as_view()),
    path("examples/<str:name>", Example.as_view()),
    path("item-imports/", ImportItems.as_view()),
    path("batches/", Batches.as_view()),
]
