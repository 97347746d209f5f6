from typing import Any

import msgspec
from django.http import FileResponse, QueryDict
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from itembank.api.base import BINARY, FILE, BankView, download
from itembank.api.items import FILTERS, ItemView
from itembank.api.shapes.finding import (
    AttributeChange,
    BulkOrder,
    BulkResult,
    FieldShape,
    TwinShape,
    ViewShape,
)
from itembank.api.shapes.items import describe_item
from itembank.api.shapes.jobs import JobShape
from itembank.banks.permissions import Can, require
from itembank.items import custom_fields, enemies, saved_views
from itembank.items.attributes import Attributes, set_attributes
from itembank.items.duplicates import twins_of
from itembank.items.lookup import find_version
from itembank.items.models import CustomField
from itembank.loop import bulk
from itembank.loop.bulk_jobs import bulk_order
from itembank.loop.filters import ItemFilter
from itembank.loop.list_files import list_as_xlsx


class ItemAttributes(ItemView):
    write_needs = Can.WRITE

    @extend_schema(request=AttributeChange)
    def patch(self, request: Request, bank: str, id: str) -> Response:
        """Change tags, custom fields, band or expected time. No version starts."""
        change = msgspec.convert(self.given(AttributeChange), Attributes)
        set_attributes(self.actor, self.bank, [(self.item_version.item, change)])
        return Response(describe_item(self.item_version))


class Enemy(ItemView):
    write_needs = Can.WRITE

    @extend_schema(request=None)
    def put(self, request: Request, bank: str, id: str, enemy: str) -> Response:
        """Keep the two items out of one test."""
        enemies.make_enemies(self.actor, self.bank, list(bulk.named(self.bank, [id, enemy])))
        return Response(describe_item(self.item_version))

    def delete(self, request: Request, bank: str, id: str, enemy: str) -> Response:
        """Let the two meet again."""
        enemies.reconcile(self.actor, self.bank, self.item_version, find_version(self.bank, enemy))
        return Response(status=204)


class NearDuplicates(ItemView):
    @extend_schema(responses=TwinShape(many=True))
    def get(self, request: Request, bank: str, id: str) -> Response:
        """Items that say nearly the same, the most alike first."""
        version = self.item_version
        twins = twins_of(self.bank, version.content, version.item_id)
        return self.listing(twins, lambda page: TwinShape(page, many=True).data)


@extend_schema(tags=["finding"])
class FindingView(BankView):
    serializer_class: type[serializers.Serializer] = ViewShape


class Spreadsheet(FindingView):
    read_needs = Can.MAINTAIN

    @extend_schema(parameters=FILTERS, responses=FILE)
    def get(self, request: Request, bank: str) -> FileResponse:
        """The filtered list as xlsx. The download is audited."""
        chosen = ItemFilter.of_view(self.actor, self.bank, request.query_params)
        return download(f"{bank}-items.xlsx", list_as_xlsx(self.actor, chosen), BINARY)


class BulkEdit(FindingView):
    write_needs = Can.WRITE

    @extend_schema(request=BulkOrder, responses={200: BulkResult, 202: JobShape})
    def post(self, request: Request, bank: str) -> Response:
        """Preview a change to many items. Send it again with the preview's `token` to apply it."""
        given = self.given(BulkOrder)
        ids, chosen, token = (given.pop(name, None) for name in ("ids", "filters", "token"))
        background, change = given.pop("background"), msgspec.convert(given, bulk.BulkChange)
        versions = bulk.named_or_matching(self.actor, self.bank, ids, chosen)
        if token and background:
            return self.start(bulk_order(ids, chosen, change, token))
        order = self.actor, self.bank, versions, change
        preview = bulk.apply(*order, token) if token else bulk.preview(*order)
        return Response(BulkResult(preview, context={"applied": bool(token)}).data)


class Views(FindingView):
    write_needs = Can.VIEW

    @extend_schema(responses=ViewShape(many=True))
    def get(self, request: Request, bank: str) -> Response:
        """Your saved views and the bank's."""
        return self.listing(saved_views.views_of(self.actor, self.bank))

    @extend_schema(responses={201: ViewShape})
    def post(self, request: Request, bank: str) -> Response:
        """Save filters under a name, which `items/?view=NAME` then takes."""
        require(self.actor, self.bank, Can.COMMENT)
        given = self.given(ViewShape)
        query = ItemFilter(self.bank, QueryDict(given["query"])).valid_query()
        view = saved_views.save_view(
            self.actor, self.bank, given["name"], query, shared=given["is_shared"]
        )
        return Response(ViewShape(view).data, status=201)


class OneView(FindingView):
    write_needs = Can.VIEW

    def delete(self, request: Request, bank: str, pk: int) -> Response:
        """Remove a saved view."""
        saved_views.remove_view(self.actor, self.bank, pk)
        return Response(status=204)


class Tags(FindingView):
    @extend_schema(responses={200: {"type": "array", "items": {"type": "string"}}})
    def get(self, request: Request, bank: str) -> Response:
        """The tags in use."""
        return Response(list(self.bank.tags.values_list("name", flat=True)))


class FieldView(FindingView):
    serializer_class = FieldShape

    def save(self, field: CustomField) -> Any:
        saved = custom_fields.save_field(self.actor, field, **self.given(FieldShape))
        return FieldShape(saved).data


class Fields(FieldView):
    @extend_schema(responses=FieldShape(many=True))
    def get(self, request: Request, bank: str) -> Response:
        """The bank's custom fields."""
        return self.listing(self.bank.custom_fields.all())

    @extend_schema(responses={201: FieldShape})
    def post(self, request: Request, bank: str) -> Response:
        """Add a custom field."""
        return Response(self.save(CustomField(bank=self.bank)), status=201)


class OneField(FieldView):
    def put(self, request: Request, bank: str, pk: int) -> Response:
        """Change a custom field. The values that items hold must stay valid."""
        return Response(self.save(get_object_or_404(self.bank.custom_fields, pk=pk)))

    def delete(self, request: Request, bank: str, pk: int) -> Response:
        """Remove a custom field that no item has a value for."""
        custom_fields.remove_field(self.actor, get_object_or_404(self.bank.custom_fields, pk=pk))
        return Response(status=204)


urlpatterns = [
    path("items.xlsx", Spreadsheet.as_view()),
    path("items/<str:id>/attributes/", ItemAttributes.as_view()),
    path("items/<str:id>/enemies/<str:enemy>/", Enemy.as_view()),
    path("items/<str:id>/near-duplicates/", NearDuplicates.as_view()),
    path("bulk-edit/", BulkEdit.as_view()),
    path("views/", Views.as_view()),
    path("views/<int:pk>/", OneView.as_view()),
    path("tags/", Tags.as_view()),
    path("fields/", Fields.as_view()),
    path("fields/<int:pk>/", OneField.as_view()),
]
