"""For the installation's administrators: accounts, and their audit trail."""

import secrets
from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from allauth.account.decorators import reauthentication_required
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.http import url_has_allowed_host_and_scheme, urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from itembank.accounts import audit, recovery, users
from itembank.accounts.actors import Actor
from itembank.errors import Refusal
from itembank.pages.accounts import AccountForm, must_confirm
from itembank.pages.base import FORM, GET, View, actor_of, attempt, bound, paginate

CHANGES: dict[str, Callable[..., None]] = {
    "second-factor": recovery.reset_second_factor,
    "deactivate": partial(recovery.set_active, active=False),
    "activate": partial(recovery.set_active, active=True),
    "promote": partial(recovery.set_administrator, administrator=True),
    "demote": partial(recovery.set_administrator, administrator=False),
}


def administrators_page(methods: tuple[str, ...] = GET) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @require_http_methods(list(methods))
        @wraps(view)
        def page(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            users.require_administrator(actor := actor_of(request))
            return view(request, actor, **arguments)

        return page

    return decorate


@administrators_page()
def accounts(request: HttpRequest, actor: Actor) -> HttpResponse:
    page = paginate(request, users.all_users(actor), 100)
    return render(request, "administration/accounts.html", {"page": page})


@administrators_page(FORM)
def new_account(request: HttpRequest, actor: Actor) -> HttpResponse:
    def create(username: str, password: str) -> HttpResponse:
        users.create_user(actor, username, password)
        messages.success(request, _("The account is ready. Give it a role under a bank's Members."))
        members = request.GET.get("next", "")
        if members.startswith("/") and url_has_allowed_host_and_scheme(members, None):
            return redirect(f"{members}?{urlencode({'username': username})}")
        return redirect("accounts")

    form = bound(AccountForm, request)
    context = {
        "form": form,
        "title": _("New account"),
        "lead": _("Tell its owner the password. They can change it on their account's page."),
        "button": _("Create account"),
    }
    return attempt(form, create) or render(request, "parts/form_page.html", context)


@administrators_page(FORM)
@reauthentication_required(allow_get=True, enabled=must_confirm)
def account(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    person, password = get_object_or_404(users.all_users(actor), pk=pk), ""
    if person == actor.user:
        return redirect("account")
    if request.method == "POST":
        change = request.POST.get("change", "")
        if change in CHANGES:
            CHANGES[change](actor, person)
            messages.success(request, _("The account is changed."))
            return redirect("manage-account", pk)
        if change != "password":
            raise Refusal(_("Choose a change."))
        recovery.reset_password(actor, person, password := secrets.token_urlsafe(12))
    return render(request, "administration/account.html", {"person": person, "password": password})


@administrators_page()
def trail(request: HttpRequest, actor: Actor) -> HttpResponse:
    page = paginate(request, audit.trail(None, request.GET.get("search", "")))
    return render(request, "administration/audit.html", {"page": page})


urlpatterns = [
    path("accounts/", accounts, name="accounts"),
    path("accounts/new/", new_account, name="new-account"),
    path("accounts/<int:pk>/", account, name="manage-account"),
    path("accounts/audit/", trail, name="accounts-audit"),
]
