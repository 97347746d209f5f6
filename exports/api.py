from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from exports.catalogue import FORMATS
from exports.exporting import export_release
from itembank.api.base import BankView
from itembank.banks.permissions import Can
from itembank.pages.base import attachment
from itembank.pools.releases import find_release


class Export(BankView):
    read_needs = Can.MAINTAIN

    @extend_schema(
        tags=["releases"],
        parameters=[OpenApiParameter("format_name", str, "path", enum=list(FORMATS))],
        responses={(200, "application/octet-stream"): bytes},
    )
    def get(self, request: Request, bank: str, name: str, format_name: str) -> HttpResponse:
        """Download a release. The README.txt in the zip names what the format cannot hold."""
        export = export_release(self.actor, find_release(self.bank, name), format_name)
        return attachment(*export.download())
