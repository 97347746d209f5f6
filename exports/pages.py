from django.http import HttpResponse

from exports.catalogue import FORMATS
from exports.exporting import export_release, preview_export
from itembank.banks.permissions import Can
from itembank.pages.base import FORM, Visit, attachment, bank_page
from itembank.pools.releases import find_release


@bank_page("releases", Can.MAINTAIN, FORM)
def export(visit: Visit, name: str, format_name: str) -> HttpResponse:
    release = find_release(visit.bank, name)
    if visit.request.method == "POST":
        return attachment(*export_release(visit.actor, release, format_name).download())
    preview = preview_export(visit.actor, release, format_name)
    return visit.render(
        "exports/export.html", release=release, export=preview, format=FORMATS[format_name]
    )
