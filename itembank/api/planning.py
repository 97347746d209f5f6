from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from itembank.api.base import BankView
from itembank.api.shapes.planning import (
    CoverageShape,
    NumberedDomainShape,
    TargetsShape,
    describe_coverage,
)
from itembank.banks.models import Domain
from itembank.loop.framework import Classes, remove_domain, save_domain
from itembank.loop.targets import set_targets


@extend_schema(tags=["planning"])
class DomainView(BankView):
    serializer_class = NumberedDomainShape

    def save(self, domain: Domain) -> Any:
        given = self.given(NumberedDomainShape)
        classes = (
            Classes(
                {each["number"]: each["name"] for each in listed if "number" in each},
                [each["name"] for each in listed if "number" not in each],
            )
            for listed in (given.get("subdomains", []), given.get("demands", []))
        )
        saved = save_domain(self.actor, domain, given["code"], given["name"], *classes)
        return NumberedDomainShape(saved).data


class Domains(DomainView):
    @extend_schema(responses=NumberedDomainShape(many=True))
    def get(self, request: Request, bank: str) -> Response:
        """The framework, with the numbers that IDs hold."""
        return self.listing(self.bank.domains.prefetch_related("subdomains", "demands"))

    @extend_schema(responses={201: NumberedDomainShape})
    def post(self, request: Request, bank: str) -> Response:
        """Add a domain."""
        return Response(self.save(Domain(bank=self.bank)), status=201)


class OneDomain(DomainView):
    def put(self, request: Request, bank: str, code: str) -> Response:
        """Rename a domain, and rename, add or remove its subdomains and demands."""
        return Response(self.save(self.bank.domain(code)))

    def delete(self, request: Request, bank: str, code: str) -> Response:
        """Remove a domain that nothing uses."""
        remove_domain(self.actor, self.bank.domain(code))
        return Response(status=204)


class Coverage(DomainView):
    @extend_schema(responses=CoverageShape)
    def get(self, request: Request, bank: str, code: str) -> Response:
        """Coverage against targets, pool health, and what to write next."""
        return Response(describe_coverage(self.bank.domain(code)))


class Targets(DomainView):
    @extend_schema(request=TargetsShape, responses=CoverageShape)
    def put(self, request: Request, bank: str, code: str) -> Response:
        """Replace the domain's targets. What is left out returns to its default."""
        domain = self.bank.domain(code)
        set_targets(self.actor, domain, self.given(TargetsShape))
        return Response(describe_coverage(domain))


urlpatterns = [
    path("domains/", Domains.as_view()),
    path("domains/<str:code>/", OneDomain.as_view()),
    path("domains/<str:code>/coverage/", Coverage.as_view()),
    path("domains/<str:code>/targets/", Targets.as_view()),
]
