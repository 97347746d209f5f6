"""What the API's views share."""

from collections.abc import Callable
from io import BytesIO
from typing import Any, cast

from django.http import FileResponse
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from itembank.accounts.actors import Actor
from itembank.accounts.models import ApiToken, User
from itembank.api.shapes.jobs import JobShape
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, open_bank
from itembank.jobs.queue import Order, submit

BINARY = "application/octet-stream"
FILE = {(200, BINARY): bytes}  # for the schema


def download(name: str, data: bytes, content_type: str | None = None) -> FileResponse:
    """By default the name gives the type."""
    return FileResponse(BytesIO(data), as_attachment=True, filename=name, content_type=content_type)


class ApiView(GenericAPIView):
    @property
    def actor(self) -> Actor:
        token = cast(ApiToken | None, self.request.auth)
        return Actor(cast(User, self.request.user), token.bank_id if token else None)

    def given(self, shape: type[serializers.Serializer]) -> dict[str, Any]:
        """The request's body, checked."""
        body = shape(data=self.request.data)
        body.is_valid(raise_exception=True)
        return dict(body.validated_data)

    def listing(self, rows: Any, describe: Callable[[Any], Any] | None = None) -> Response:
        page = self.paginate_queryset(rows)
        data = describe(page) if describe else self.get_serializer(page, many=True).data
        return self.get_paginated_response(data)


class BankView(ApiView):
    """Turns away those who may not use it before their request's body is read."""

    read_needs = Can.VIEW
    write_needs = Can.MAINTAIN
    bank: Bank

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        reads = request.method in ("GET", "HEAD", "OPTIONS")
        self.bank = open_bank(
            self.actor, kwargs["bank"], self.read_needs if reads else self.write_needs
        )

    def start(self, order: Order) -> Response:
        return Response(JobShape(submit(self.actor, self.bank, order)).data, status=202)
