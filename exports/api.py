from typing import Any, cast

from django.contrib.auth.models import AnonymousUser
from django.http import HttpResponse
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.views import APIView

from exports.catalogue import FORMATS
from exports.exporting import export_release
from itembank.accounts.actors import Actor
from itembank.api.authentication import TokenAuthentication
from itembank.api.base import BankView
from itembank.banks.permissions import Can
from itembank.pages.base import attachment
from itembank.pools.delivery import valid_token
from itembank.pools.models import DeliveryToken
from itembank.pools.releases import find_release

_download = extend_schema(
    tags=["releases"],
    parameters=[OpenApiParameter("format_name", str, "path", enum=list(FORMATS))],
    responses={(200, "application/octet-stream"): bytes},
)


class Export(BankView):
    read_needs = Can.MAINTAIN

    @_download
    def get(self, request: Request, bank: str, name: str, format_name: str) -> HttpResponse:
        """Download a release. The README.txt in the zip names what the format cannot hold."""
        export = export_release(self.actor, find_release(self.bank, name), format_name)
        return attachment(*export.download())


class DeliveryAuthentication(TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[Any, Any]:
        if token := valid_token(key):
            return AnonymousUser(), token
        raise AuthenticationFailed(_("This is no delivery token, or it has ended."))


class HoldsToken(BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        return isinstance(request.auth, DeliveryToken)


class Delivery(APIView):
    authentication_classes = [DeliveryAuthentication]
    permission_classes = [HoldsToken]

    @_download
    @extend_schema(auth=[{"token": []}])  # type: ignore[list-item]
    def get(self, request: Request, format_name: str) -> HttpResponse:
        """Download the release that the delivery token was made for. It opens no other route."""
        token = cast(DeliveryToken, request.auth)
        export = export_release(Actor(token.user), token.release, format_name, token=token.name)
        return attachment(*export.download())
