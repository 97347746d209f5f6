from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from itembank.api.base import BankView
from itembank.api.shapes.banks import BatchShape
from itembank.api.shapes.jobs import JobShape
from itembank.banks.permissions import Can
from itembank.imports import orders


class ItemFiles(serializers.Serializer):
    files = serializers.ListField(child=serializers.FileField(), min_length=1)
    key_file = serializers.FileField(required=False)
    domain = serializers.CharField(required=False)
    subdomain = serializers.CharField(required=False)
    demand = serializers.CharField(required=False)
    scaling = serializers.FloatField(required=False, help_text="D, for a table that gives none.")
    sheet = serializers.CharField(required=False)
    columns = serializers.JSONField(required=False, help_text="From headings to column names.")
    dry_run = serializers.BooleanField(default=False)
    skip_faulty = serializers.BooleanField(default=False)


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
        """Start importing decks or item tables."""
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


urlpatterns = [
    path("item-imports/", ImportItems.as_view()),
    path("batches/", Batches.as_view()),
]
