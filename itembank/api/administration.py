"""For the installation's administrators: accounts and backups."""

from typing import Any

from django.http import FileResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from itembank.accounts import users
from itembank.accounts.recovery import set_active
from itembank.api.authentication import TokenAuthentication
from itembank.api.base import ApiView
from itembank.api.shapes.accounts import AccountShape
from itembank.backups.downloads import backup_to_download


class NewAccount(serializers.Serializer):
    username = serializers.CharField()
    password = serializers.CharField(trim_whitespace=False)


class AccountChange(serializers.Serializer):
    active = serializers.BooleanField()


@extend_schema(tags=["administration"])
class AdministratorsView(ApiView):
    serializer_class = AccountShape

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        users.require_administrator(self.actor)

    def described(self, pk: int) -> Any:
        return AccountShape(users.all_users(self.actor).get(pk=pk)).data


class Accounts(AdministratorsView):
    @extend_schema(responses=AccountShape(many=True))
    def get(self, request: Request) -> Response:
        """Every account, with its roles."""
        return self.listing(users.all_users(self.actor))

    @extend_schema(request=NewAccount, responses={201: AccountShape})
    def post(self, request: Request) -> Response:
        """Create an account. Give it roles through a bank's `members/`."""
        user = users.create_user(self.actor, **self.given(NewAccount))
        return Response(self.described(user.pk), status=201)


class OneAccount(AdministratorsView):
    @extend_schema(request=AccountChange)
    def put(self, request: Request, username: str) -> Response:
        """Deactivate an account, which ends its sessions and tokens, or activate it again."""
        user = users.find_user(username, active_only=False)
        set_active(self.actor, user, self.given(AccountChange)["active"])
        return Response(self.described(user.pk))


class Backups(AdministratorsView):
    authentication_classes = [TokenAuthentication]  # a session must give its password, on the page

    @extend_schema(request=None, responses={(200, "application/zip"): bytes})
    def post(self, request: Request) -> FileResponse:
        """Download a backup of all banks and accounts. It is not encrypted, and holds secrets.

        Its name ends in `-incomplete.zip` if a stored file is missing or altered. To restore it,
        run `itembank restore FILE` on the server, with `ITEMBANK_HOME` set to a new folder.
        """
        name, file = backup_to_download(self.actor)
        return FileResponse(file, as_attachment=True, filename=name)


urlpatterns = [
    path("accounts/", Accounts.as_view()),
    path("accounts/<str:username>/", OneAccount.as_view()),
    path("backups/", Backups.as_view()),
]
