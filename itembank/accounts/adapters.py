"""What django-allauth may decide when someone signs in."""

import hashlib
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from requests import RequestException

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.accounts.models import User
from itembank.errors import Forbidden


class Accounts(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_password_mismatch": gettext_lazy("The user name or the password is wrong."),
        "too_many_login_attempts": gettext_lazy(
            "Too many failed attempts. Try again in five minutes."
        ),
    }

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *rest: Any, **more: Any
    ) -> None:
        if message_template != "account/messages/logged_in.txt":  # the page's header shows it
            super().add_message(request, level, message_template, *rest, **more)

    def respond_user_inactive(self, request: HttpRequest, user: User) -> None:
        raise Forbidden(_("This account is deactivated."))


class Provider(OpenIDConnectProvider):
    def extract_uid(self, data: dict[str, Any]) -> str:
        """After a change of provider, the new one's person 17 is not the old one's person 17."""
        subject = f"{self.server_url} {super().extract_uid(data)}"
        return hashlib.sha256(subject.encode()).hexdigest()


class ProviderAccounts(DefaultSocialAccountAdapter):
    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        """An address proves nothing about an account here, so the provider's is dropped."""
        sociallogin.email_addresses = []
        if not sociallogin.is_existing:
            sociallogin.user.email = ""

    def is_open_for_signup(self, request: HttpRequest, sociallogin: Any) -> bool:
        if not settings.OIDC_SIGN_UP:
            raise Forbidden(
                _(
                    "No account here is connected to that one. Sign in with your password and "
                    "connect the two on your account's page, or ask an administrator."
                )
            )
        return True

    @transaction.atomic
    def save_user(self, request: HttpRequest, sociallogin: Any, form: Any = None) -> User:
        user = super().save_user(request, sociallogin, form)
        audit.record(Actor(user), None, "signed up", user)
        return user

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: Any) -> str:
        return reverse("account")

    def on_authentication_error(self, *args: Any, **details: Any) -> None:
        if isinstance(cause := details.get("exception"), RequestException):
            raise cause  # the page says that the provider does not answer
        raise Forbidden(_("The provider did not confirm who you are. Try to sign in again."))
