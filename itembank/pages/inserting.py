"""What the editor has the server make: stored media, clean pastes and formulas."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.files import File
from django.http import HttpResponse, JsonResponse
from django.urls import path
from django.utils.translation import gettext as _

from itembank.banks.permissions import Can
from itembank.errors import Refusal
from itembank.imports import uploads
from itembank.items import markup
from itembank.items.latex import latex_of
from itembank.pages.base import POST, View, Visit, bank_page

MAX_PASTE_MEGABYTES = 60


def service(view: Callable[[Visit], dict[str, Any]]) -> View:
    @bank_page("items", Can.WRITE, POST)
    @wraps(view)
    def answer(visit: Visit) -> HttpResponse:
        try:
            return JsonResponse(view(visit))
        except Refusal as refusal:
            return JsonResponse({"refusal": str(refusal)})

    return answer


def _file(visit: Visit, name: str) -> File:
    if file := visit.request.FILES.get(name):
        return file
    raise Refusal(_("No file was sent."))


@service
def upload(visit: Visit) -> dict[str, Any]:
    name = uploads.upload(visit.actor, visit.bank, _file(visit, "file"))
    return {"src": f"media/{name}", "tag": markup.tag_for(name)}


@service
def paste(visit: Visit) -> dict[str, Any]:
    from itembank.imports.pasting import clean_paste

    html, rtf = _file(visit, "html"), _file(visit, "rtf")
    if html.size + rtf.size > MAX_PASTE_MEGABYTES * 2**20:
        message = _("More than {limit} MB cannot be pasted at once.")
        raise Refusal(message.format(limit=MAX_PASTE_MEGABYTES))
    clean, notes = clean_paste(
        visit.actor, visit.bank, html.read().decode(errors="replace"), rtf.read()
    )
    return {"html": clean, "notes": notes}


@service
def formula(visit: Visit) -> dict[str, Any]:
    """From LaTeX to MathML, or back."""
    posted = visit.request.POST
    if "mathml" in posted:
        return {"latex": latex_of(markup.sanitise(posted["mathml"]))}
    mathml = markup.formula(posted.get("latex", ""), posted.get("display") == "true")
    return {"mathml": markup.sanitise(mathml)}


urlpatterns = [
    path("editor/upload/", upload, name="upload-media"),
    path("editor/paste/", paste, name="clean-paste"),
    path("editor/formula/", formula, name="formula"),
]
