"""The routes of django-allauth that we use, in our own pages.

Nothing else starts a session, so every way in asks for the second factor.
"""

from collections.abc import Callable
from typing import Any

from allauth.account import forms as account_forms
from allauth.account import views as account
from allauth.mfa.base import views as factor
from allauth.mfa.recovery_codes import views as recovery
from allauth.mfa.totp import views as app
from allauth.socialaccount.providers.openid_connect import views as provider
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET, require_POST
from django.views.generic import RedirectView
from requests import RequestException

from itembank.accounts import users
from itembank.errors import Refusal


class SignInForm(account_forms.LoginForm):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["login"].label = _("User name")
        self.fields["login"].widget.attrs |= {"autofocus": True, "autocapitalize": "none"}
        for field in self.fields.values():
            field.widget.attrs.pop("placeholder")

    def add_prefix(self, field_name: str) -> str:
        """As on the page that made the account, for password managers."""
        return "username" if field_name == "login" else field_name


class SignIn(account.LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(
            needs_administrator=users.needs_administrator(), provider=settings.OIDC_NAME, **context
        )


class SecondFactor(factor.AuthenticateView):
    template_name = "accounts/second_factor.html"

    def setup(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        # Without this field allauth would take the form for that of a security key.
        posted = request.POST.copy()
        posted.setdefault("code", "")
        request.POST = posted  # type: ignore[assignment]
        super().setup(request, *args, **kwargs)


@login_not_required
@require_POST
def to_provider(request: HttpRequest, provider_id: str) -> HttpResponse:
    """A page that moves on by itself, since our policy lets no form lead to another host."""
    target = _ask(provider.login, request, provider_id)["Location"]
    context = {"target": target, "provider": settings.OIDC_NAME}
    response = render(request, "accounts/to_provider.html", context)
    response["Refresh"] = f"0; url={target}"
    return response


@login_not_required
@require_GET
def from_provider(request: HttpRequest, provider_id: str) -> HttpResponse:
    return _ask(provider.callback, request, provider_id)


def _ask(view: Callable[..., HttpResponse], request: HttpRequest, provider_id: str) -> HttpResponse:
    try:
        return view(request, provider_id)
    except RequestException as error:
        message = _("{provider} does not answer. Try again later, or sign in with a password.")
        raise Refusal(message.format(provider=settings.OIDC_NAME)) from error


def _page(view: Any, template: str) -> Any:
    return view.as_view(template_name=f"accounts/{template}.html")


_OURS = {"provider_id": "oidc"}
_FACTOR = "account/second-factor/"

# The names with underscores are those that allauth looks for.
urlpatterns = [
    path("sign-in/", SignIn.as_view(), name="sign-in"),
    path("sign-in/", SignIn.as_view(), name="account_login"),
    path("sign-in/code/", SecondFactor.as_view(), name="mfa_authenticate"),
    path("sign-in/oidc/", to_provider, _OURS, name="openid_connect_login"),
    path("sign-in/oidc/callback/", from_provider, _OURS, name="openid_connect_callback"),
    path("sign-out/", login_not_required(LogoutView.as_view()), name="sign-out"),
    path(
        "account/confirm/",
        _page(account.ReauthenticateView, "confirm"),
        name="account_reauthenticate",
    ),
    path(
        "account/confirm/code/",
        _page(factor.ReauthenticateView, "confirm"),
        name="mfa_reauthenticate",
    ),
    path(_FACTOR, RedirectView.as_view(pattern_name="account"), name="mfa_index"),
    path(_FACTOR + "on/", _page(app.ActivateTOTPView, "factor_on"), name="mfa_activate_totp"),
    path(_FACTOR + "off/", _page(app.DeactivateTOTPView, "factor_off"), name="mfa_deactivate_totp"),
    path(
        _FACTOR + "codes/",
        _page(recovery.ViewRecoveryCodesView, "recovery_codes"),
        name="mfa_view_recovery_codes",
    ),
    path(
        _FACTOR + "codes/new/",
        _page(recovery.GenerateRecoveryCodesView, "new_recovery_codes"),
        name="mfa_generate_recovery_codes",
    ),
]
