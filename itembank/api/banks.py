from django.urls import path
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from itembank.accounts.audit import trail
from itembank.accounts.users import find_user, require_administrator
from itembank.api.base import ApiView, BankView
from itembank.api.shapes.banks import AuditShape, BankShape
from itembank.banks import administration
from itembank.banks.frameworks import DomainPlan, framework_with, read_framework
from itembank.banks.models import Role
from itembank.banks.permissions import Can, visible_banks
from itembank.errors import Refusal


class NewDomain(serializers.Serializer):
    code = serializers.CharField(help_text="1 to 8 capitals.")
    name = serializers.CharField()
    subdomains = serializers.ListField(child=serializers.CharField())
    demands = serializers.ListField(child=serializers.CharField())


class NewBank(serializers.Serializer):
    """With neither `domains` nor `framework`, it has Mathematics, Reading and Science."""

    bank = serializers.CharField()
    name = serializers.CharField(default="")
    domains = NewDomain(many=True, required=False)
    framework = serializers.FileField(default=None, help_text="A TOML file, in place of `domains`.")


class Configuration(serializers.Serializer):
    name = serializers.CharField(default=None)
    id_pattern = serializers.CharField(default=None)
    settings = serializers.DictField(default=dict)


class Roles(serializers.Serializer):
    username = serializers.CharField()
    roles = serializers.ListField(child=serializers.ChoiceField(Role.choices))


@extend_schema(tags=["banks"])
class Banks(ApiView):
    serializer_class = BankShape

    @extend_schema(responses=BankShape(many=True))
    def get(self, request: Request) -> Response:
        """The banks in which you have a role."""
        banks = visible_banks(self.actor).prefetch_related(
            "domains__subdomains", "domains__demands"
        )
        return self.listing(banks)

    @extend_schema(request=NewBank, responses={201: BankShape})
    def post(self, request: Request) -> Response:
        """Create a bank. For administrators of the installation."""
        require_administrator(self.actor)
        given = self.given(NewBank)
        domains = [(each.pop("code"), DomainPlan(**each)) for each in given.get("domains", ())]
        if domains and given["framework"]:
            raise Refusal(_("Send `domains` or `framework`, but not both."))
        framework = framework_with(domains) if domains else read_framework(given["framework"])
        bank = administration.create_bank(self.actor, given["bank"], given["name"], framework)
        return Response(BankShape(bank).data, status=201)


@extend_schema(tags=["banks"])
class OneBank(BankView):
    serializer_class = BankShape

    def get(self, request: Request, bank: str) -> Response:
        """The bank's framework and settings."""
        return Response(BankShape(self.bank).data)

    @extend_schema(request=Configuration)
    def patch(self, request: Request, bank: str) -> Response:
        """Change the name or settings, or widen the ID pattern."""
        given = self.given(Configuration)
        changed = administration.configure(self.actor, self.bank, given.pop("settings"), **given)
        return Response(BankShape(changed).data)


@extend_schema(tags=["banks"])
class Members(BankView):
    serializer_class = Roles
    read_needs = write_needs = Can.MANAGE

    @extend_schema(responses=Roles(many=True))
    def get(self, request: Request, bank: str) -> Response:
        """Who has which roles in the bank."""
        held = administration.members_of(self.bank).items()
        return self.listing([{"username": user.username, "roles": roles} for user, roles in held])

    def post(self, request: Request, bank: str) -> Response:
        """Replace a person's roles in the bank."""
        given = self.given(Roles)
        user = find_user(given["username"], active_only=False)
        administration.set_roles(self.actor, self.bank, user, given["roles"])
        return Response(given)


@extend_schema(tags=["banks"])
class Audit(BankView):
    serializer_class = AuditShape
    read_needs = Can.MAINTAIN

    @extend_schema(parameters=[OpenApiParameter("search")], responses=AuditShape(many=True))
    def get(self, request: Request, bank: str) -> Response:
        """Every change and download, newest first."""
        return self.listing(trail(self.bank, request.query_params.get("search", "")))


urlpatterns = [
    path("", OneBank.as_view()),
    path("members/", Members.as_view()),
    path("audit/", Audit.as_view()),
]
