"""Where an import begins."""

from django import forms
from django.core.files import File
from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _

from itembank.banks.permissions import Can
from itembank.imports.examples import example
from itembank.imports.flow import pending
from itembank.imports.models import Kind
from itembank.pages.base import FORM, Visit, attachment, attempt, bank_page, bound
from itembank.pages.fields import FilesField


class ItemsForm(forms.Form):
    sources = FilesField(label=_("Files with items"), help_text=_("You can choose several."))
    key_file = forms.FileField(
        label=_("Key file"),
        required=False,
        help_text=_("A table with the columns id (or slide) and key."),
    )


class ResponsesForm(forms.Form):
    file = forms.FileField(label=_("File of responses"))


@bank_page("items", Can.WRITE, FORM)
def import_items(visit: Visit) -> HttpResponse:
    def start(sources: list[File], key_file: File | None) -> HttpResponse:
        if key_file:
            return _start(visit, Kind.ITEMS, [*sources, key_file], key_file=True)
        return _start(visit, Kind.ITEMS, sources)

    form = bound(ItemsForm, visit.request)
    return attempt(form, start) or _page(visit, Kind.ITEMS, form)


@bank_page("responses", Can.MAINTAIN, FORM)
def import_responses(visit: Visit) -> HttpResponse:
    form = bound(ResponsesForm, visit.request)
    started = attempt(form, lambda file: _start(visit, Kind.RESPONSES, [file]))
    return started or _page(visit, Kind.RESPONSES, form)


@bank_page("items", Can.WRITE)
def example_file(visit: Visit, name: str) -> HttpResponse:
    return attachment(name, example(visit.bank, name))


def _start(visit: Visit, kind: Kind, files: list[File], **options: bool) -> HttpResponse:
    started = pending.start(visit.actor, visit.bank, kind, files, **options)
    return visit.redirect("import-preview", started.pk)


def _page(visit: Visit, kind: Kind, form: forms.Form) -> HttpResponse:
    waiting = pending.visible(visit.actor, visit.bank).filter(kind=kind).select_related("user")
    return visit.render(f"imports/upload_{kind}.html", form=form, waiting=waiting.defer("preview"))
