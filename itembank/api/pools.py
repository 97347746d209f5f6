from dataclasses import replace

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from itembank.api.base import BankView
from itembank.api.shapes.pools import PoolShape
from itembank.loop.pools import save_pool
from itembank.pools.saved import Definition, definition_of, delete_pool, find_pool

BLUEPRINT = 'Such as {"subdomains": {"Quantity": 8}, "demands": {"1": 10}}.'


class PoolParts(serializers.Serializer):
    purpose = serializers.CharField(required=False, allow_blank=True)
    query = serializers.CharField(required=False, allow_blank=True, help_text="Of the item list.")
    items = serializers.ListField(child=serializers.CharField(), required=False)
    blueprint = serializers.DictField(required=False, help_text=BLUEPRINT)
    cat_settings = serializers.DictField(required=False)


class NewPool(PoolParts):
    name = serializers.CharField()
    domain = serializers.CharField()


class PoolChange(PoolParts):
    revision = serializers.IntegerField(min_value=1, help_text="The one that was read.")


@extend_schema(tags=["pools"])
class Pools(BankView):
    serializer_class = PoolShape

    @extend_schema(responses=PoolShape(many=True))
    def get(self, request: Request, bank: str) -> Response:
        """The bank's saved pools."""
        return self.listing(self.bank.pools.select_related("domain"))

    @extend_schema(request=NewPool, responses={201: PoolShape})
    def post(self, request: Request, bank: str) -> Response:
        """Save a pool: a whole domain, what a filter finds in it, or items picked by ID."""
        given = self.given(NewPool)
        name, domain = given.pop("name"), self.bank.domain(given.pop("domain"))
        pool = save_pool(self.actor, name, Definition(domain, **given))
        return Response(PoolShape(pool).data, status=201)


@extend_schema(tags=["pools"])
class OnePool(BankView):
    serializer_class = PoolShape

    def get(self, request: Request, bank: str, name: str) -> Response:
        """A pool's definition. `release-check/` lists the items that it has today."""
        return Response(PoolShape(find_pool(self.bank, name)).data)

    @extend_schema(request=PoolChange)
    def patch(self, request: Request, bank: str, name: str) -> Response:
        """Replace the parts that are given."""
        now, given = definition_of(find_pool(self.bank, name)), self.given(PoolChange)
        revision = given.pop("revision")
        return Response(
            PoolShape(save_pool(self.actor, name, replace(now, **given), revision)).data
        )

    def delete(self, request: Request, bank: str, name: str) -> Response:
        """Delete the pool. Its releases stay."""
        delete_pool(self.actor, find_pool(self.bank, name))
        return Response(status=204)


urlpatterns = [path("pools/", Pools.as_view()), path("pools/<str:name>/", OnePool.as_view())]
