"""The first administrator, and one's own account with its API tokens."""

from typing import Any

from allauth.account.decorators import reauthentication_required
from allauth.account.utils import perform_login
from allauth.decorators import rate_limit
from allauth.mfa.utils import is_mfa_enabled
from allauth.socialaccount.models import SocialAccount
from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse, reverse_lazy
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from itembank.accounts import tokens, users
from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, visible_banks
from itembank.pages.base import actor_of, attempt, bound, user_of


class AccountForm(forms.Form):
    username = forms.CharField(label=_("User name"), max_length=150)
    password = forms.CharField(
        label=_("Password"),
        strip=False,
        help_text=_("At least 8 characters, and not a common one."),
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
    )
    again = forms.CharField(label=_("Password again"), strip=False, widget=forms.PasswordInput)

    def clean(self) -> None:
        if self.cleaned_data.pop("again", None) != self.cleaned_data.get("password"):
            self.add_error("again", _("The two passwords differ."))


class SetupForm(AccountForm):
    code = forms.CharField(
        label=_("Set-up code"), help_text=_("The end of the link that the server printed.")
    )


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What is it for?"), max_length=100)
    days = forms.IntegerField(label=_("Days until it expires"), initial=365)
    bank: forms.ModelChoiceField = forms.ModelChoiceField(
        None, label=_("Bank"), required=False, empty_label=_("All of yours"), to_field_name="slug"
    )
    writes = forms.BooleanField(label=_("It may also make changes"), required=False)

    def __init__(self, *data: Any, actor: Actor) -> None:
        super().__init__(*data)
        self.fields["bank"].queryset = visible_banks(actor, Can.ENTER)  # type: ignore[attr-defined]


class ChangePassword(SuccessMessageMixin, auth.PasswordChangeView):
    template_name = "parts/form_page.html"
    extra_context = {"title": _("Change your password"), "button": _("Change password")}
    success_url = reverse_lazy("account")
    success_message = _("Your password is changed.")


@login_not_required
def setup(request: HttpRequest) -> HttpResponse:
    if not users.needs_administrator():
        return redirect("home")

    def create(**values: str) -> HttpResponse:
        return perform_login(request, users.create_first_administrator(**values))

    form = bound(SetupForm, request, initial={"code": request.GET.get("code", "")})
    return attempt(form, create) or render(request, "accounts/setup.html", {"form": form})


@login_not_required
def demo(request: HttpRequest, code: str) -> HttpResponse:
    user = users.demo_user(code)
    membership = user.memberships.first()
    start = reverse("overview", args=[membership.bank.slug]) if membership else None
    return perform_login(request, user, redirect_url=start)


def must_confirm(request: HttpRequest) -> bool:
    """So that an administrator's unattended session gives no backup, nor a token that gets one."""
    return user_of(request).is_superuser and user_of(request).has_usable_password()


@reauthentication_required(allow_get=True, enabled=must_confirm)
def account(request: HttpRequest) -> HttpResponse:
    user, actor = user_of(request), actor_of(request)

    def page(form: TokenForm, secret: str = "") -> HttpResponse:
        context = {
            "form": form,
            "secret": secret,
            "tokens": user.tokens.select_related("bank").order_by("pk"),
            "second_factor": is_mfa_enabled(user),
            "provider": settings.OIDC_NAME,
            "connected": SocialAccount.objects.filter(user=user).exists(),
        }
        return render(request, "accounts/account.html", context)

    def create(name: str, days: int, bank: Bank | None, writes: bool) -> HttpResponse:
        secret = tokens.create_token(actor, user, name, days, bank=bank, read_only=not writes)
        return page(TokenForm(actor=actor), secret)

    form = bound(TokenForm, request, actor=actor)
    return attempt(form, create) or page(form)


@require_POST
def email(request: HttpRequest) -> HttpResponse:
    users.set_email(actor_of(request), user_of(request), request.POST.get("email", "").strip())
    messages.success(request, _("Your e-mail address is saved."))
    return redirect("account")


@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    tokens.revoke_token(actor_of(request), get_object_or_404(user_of(request).tokens, pk=pk))
    messages.success(request, _("The token no longer works."))
    return redirect("account")


urlpatterns = [
    path("setup/", setup, name="setup"),
    path("demo/<str:code>/", demo, name="demo"),
    path("account/", account, name="account"),
    path("account/email/", email, name="set-email"),
    path(
        "account/password/",
        rate_limit(action="change_password")(ChangePassword.as_view()),
        name="change-password",
    ),
    path("account/tokens/<int:pk>/revoke/", revoke_token, name="revoke-token"),
]
