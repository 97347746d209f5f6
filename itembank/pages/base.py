"""What every page of a bank shares."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar, cast

from django import forms
from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_http_methods

from itembank.accounts.actors import Actor
from itembank.accounts.models import User
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, granted, open_bank
from itembank.errors import Refusal
from itembank.jobs.queue import Order, submit

FormT = TypeVar("FormT", bound=forms.Form)
View = Callable[..., HttpResponseBase]
GET, POST, FORM = ("GET", "HEAD"), ("POST",), ("GET", "HEAD", "POST")


@dataclass(frozen=True)
class Visit:
    """A request to a page of a bank by someone who may see it."""

    request: HttpRequest
    actor: Actor
    bank: Bank
    section: str

    def render(self, template: str, **context: Any) -> HttpResponse:
        return render(self.request, template, context | self.frame())

    def frame(self) -> dict[str, Any]:
        can = dict.fromkeys(granted(self.actor, self.bank), True)
        return {"bank": self.bank, "section": self.section, "can": can}

    def redirect(
        self, page: str, *arguments: Any, query: Any = None, saying: str = ""
    ) -> HttpResponse:
        if saying:
            messages.success(self.request, saying)
        return redirect(reverse(page, args=[self.bank.slug, *arguments], query=query))

    def start(self, order: Order) -> HttpResponse:
        return self.redirect("job", submit(self.actor, self.bank, order).pk)

    def paginate(self, rows: Any, size: int = 50) -> Page:
        return paginate(self.request, rows, size)


def bank_page(
    section: str, can: Can = Can.VIEW, methods: tuple[str, ...] = GET, to_post: Can | None = None
) -> Callable[[View], View]:
    """The view takes a `Visit` in place of the request. `section` is its entry in the menu."""

    def decorate(view: View) -> View:
        @require_http_methods(list(methods))
        @wraps(view)
        def page(request: HttpRequest, bank: str, **arguments: Any) -> HttpResponseBase:
            actor = actor_of(request)
            needs = to_post if to_post and request.method == "POST" else can
            visit = Visit(request, actor, open_bank(actor, bank, needs), section)
            request.visit = visit  # type: ignore[attr-defined]  # a refusal keeps the bank's menu
            return view(visit, **arguments)

        return page

    return decorate


def paginate(request: HttpRequest, rows: Any, size: int = 50) -> Page:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def user_of(request: HttpRequest) -> User:
    return cast(User, request.user)


def actor_of(request: HttpRequest) -> Actor:
    return Actor(user_of(request))


def bound(form: type[FormT], request: HttpRequest, **options: Any) -> FormT:
    posted = request.method == "POST"
    return form(request.POST if posted else None, request.FILES if posted else None, **options)


def attempt(form: forms.Form, act: Callable[..., HttpResponse]) -> HttpResponse | None:
    """Calls `act` with a valid form's values. A refusal goes into the form, so no input is lost."""
    if form.is_valid():
        try:
            return act(**form.cleaned_data)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return None


def attachment(name: str, data: bytes) -> HttpResponse:
    disposition = str(content_disposition_header(True, name))
    return HttpResponse(
        data, content_type="application/octet-stream", headers={"Content-Disposition": disposition}
    )
