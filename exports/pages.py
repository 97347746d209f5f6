from django.http import HttpResponse

from exports.catalogue import FORMATS
from exports.exporting import export_release, preview_export
from itembank.banks.permissions import Can
from itembank.errors import Refusal
from itembank.pages.base import FORM, Visit, attachment, bank_page
from itembank.pools.releases import find_release


@bank_page("releases", Can.MAINTAIN, FORM)
def export(visit: Visit, name: str, format_name: str) -> HttpResponse:
    release = find_release(visit.bank, name)
    if visit.request.method == "POST":
        return attachment(*export_release(visit.actor, release, format_name).download())
    context = {"release": release, "format": FORMATS.get(format_name)}
    try:
        preview = preview_export(visit.actor, release, format_name)
    except Refusal as refusal:
        if "left_out" not in refusal.details:
            raise
        return visit.render("exports/export.html", **context, **refusal.details)
    return visit.render("exports/export.html", **context, export=preview, left_out=preview.left_out)
