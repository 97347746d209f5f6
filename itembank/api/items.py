from dataclasses import replace

from django.http.response import HttpResponseBase
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from itembank.api.base import BankView
from itembank.api.shapes.items import (
    ItemDetailShape,
    ItemShape,
    PinShape,
    describe_item,
    describe_items,
)
from itembank.banks.permissions import Can
from itembank.items import versions
from itembank.items.content import Content
from itembank.items.lookup import find_version
from itembank.items.models import ItemVersion
from itembank.items.serving import send_media
from itembank.items.stimuli import find_stimulus
from itembank.loop.filters import ItemFilter
from itembank.loop.revising import keep_parameters
from itembank.reviews.access import reach_media

FILTERS = [
    *(
        OpenApiParameter(
            name,
            description=each.label,
            enum=[str(key) for key, _label in each.extra.get("choices", ())] or None,
        )
        for name, each in ItemFilter.declared_filters.items()
    ),
    OpenApiParameter("view", description="A saved view, to which the other filters are added."),
]


class NewItem(serializers.Serializer):
    domain = serializers.CharField()
    subdomain = serializers.CharField(help_text="A name or a number.")
    demand = serializers.CharField(help_text="A name or a number.")
    title = serializers.CharField(default="", max_length=1000)
    content = serializers.JSONField()


class Edit(serializers.Serializer):
    revision = serializers.IntegerField(help_text="The revision that you read.")
    subdomain = serializers.CharField(required=False)
    demand = serializers.CharField(required=False)
    title = serializers.CharField(required=False, allow_blank=True, max_length=1000)
    content = serializers.JSONField(required=False)
    stimulus = PinShape(required=False, allow_null=True)


class Key(serializers.Serializer):
    key = serializers.CharField(help_text='Such as "C", "A,C" or "8 | eight".')


class Reason(serializers.Serializer):
    reason = serializers.CharField()


@extend_schema(tags=["items"])
class ItemView(BankView):
    serializer_class = ItemDetailShape

    @property
    def item_version(self) -> ItemVersion:
        return find_version(self.bank, self.kwargs["id"])


class Items(ItemView):
    write_needs = Can.WRITE

    @extend_schema(
        parameters=FILTERS,
        responses=ItemShape(many=True),
    )
    def get(self, request: Request, bank: str) -> Response:
        """The latest version of each item. A custom field filters under its `key`."""
        chosen = ItemFilter.of_view(self.actor, self.bank, request.query_params)
        return self.listing(chosen.keys(), describe_items)

    @extend_schema(request=NewItem, responses={201: ItemDetailShape})
    def post(self, request: Request, bank: str) -> Response:
        """Write a new item. It starts as a draft."""
        given = self.given(NewItem)
        domain = self.bank.domain(given["domain"])
        draft = versions.Draft(
            given["title"],
            domain.subdomain(given["subdomain"]),
            domain.demand(given["demand"]),
            Content.from_json(given["content"]),
        )
        [version] = versions.create_items(self.actor, self.bank, [versions.NewItem(draft)])
        return Response(describe_item(version), status=201)


class OneItem(ItemView):
    write_needs = Can.WRITE

    def get(self, request: Request, bank: str, id: str) -> Response:
        """One version, with its content, rights and the item's parameter history."""
        return Response(describe_item(self.item_version))

    @extend_schema(request=Edit)
    def put(self, request: Request, bank: str, id: str) -> Response:
        """Change the fields given. A frozen version stays as it is, and the next one starts."""
        version, given = self.item_version, self.given(Edit)
        revision, domain = given.pop("revision"), version.item.domain
        readers = {
            "title": str,
            "subdomain": domain.subdomain,
            "demand": domain.demand,
            "content": Content.from_json,
            "stimulus": lambda pin: (
                pin and find_stimulus(self.bank, pin["stimulus_id"], pin["number"])
            ),
        }
        changes = {name: readers[name](value) for name, value in given.items()}  # type: ignore[operator]
        draft = replace(versions.Draft.of(version), **changes)
        return Response(
            describe_item(versions.save_draft(self.actor, version, draft, revision=revision))
        )


class CorrectKey(ItemView):
    @extend_schema(request=Key)
    def post(self, request: Request, bank: str, id: str) -> Response:
        """Make a version with another key. Stored raw answers are scored by it from now on."""
        corrected = versions.correct_key(self.actor, self.item_version, self.given(Key)["key"])
        return Response(describe_item(corrected))


class Retire(ItemView):
    @extend_schema(request=Reason)
    def post(self, request: Request, bank: str, id: str) -> Response:
        """Take the item out of future releases."""
        versions.retire(self.actor, self.item_version.item, self.given(Reason)["reason"])
        return Response(describe_item(self.item_version))


class CarryOver(ItemView):
    @extend_schema(request=Reason)
    def post(self, request: Request, bank: str, id: str) -> Response:
        """Give this version the parameters of the one before it."""
        keep_parameters(self.actor, self.item_version, self.given(Reason)["reason"])
        return Response(describe_item(self.item_version))


class Media(ItemView):
    read_needs = Can.ENTER

    @extend_schema(responses={(200, "*/*"): bytes})
    def get(self, request: Request, bank: str, name: str) -> HttpResponseBase:
        """A picture or recording that content refers to as `media/NAME`. Honours `Range`."""
        return send_media(
            reach_media(self.actor, self.bank, name), request.headers.get("Range", "")
        )


urlpatterns = [
    path("items/", Items.as_view()),
    path("items/<str:id>/", OneItem.as_view()),
    path("items/<str:id>/correct-key/", CorrectKey.as_view()),
    path("items/<str:id>/retire/", Retire.as_view()),
    path("items/<str:id>/carry-over/", CarryOver.as_view()),
    path("media/<str:name>", Media.as_view()),
]
