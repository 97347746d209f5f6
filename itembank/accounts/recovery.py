"""What an administrator does to an account: when its owner is locked out, leaves or takes over."""

from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.accounts.models import User
from itembank.accounts.users import give_password, require_administrator
from itembank.errors import Refusal


@transaction.atomic
def reset_password(actor: Actor, user: User, password: str) -> None:
    """Also ends every way in that the old password may have opened."""
    require_administrator(actor)
    if user.is_demo:
        raise Refusal(_("The demo account has no password."))
    give_password(user, password)
    user.save(update_fields=["password"])
    user.tokens.all().delete()
    SocialAccount.objects.filter(user=user).delete()
    audit.record(actor, None, "reset the password of", user)


@transaction.atomic
def reset_second_factor(actor: Actor, user: User) -> None:
    require_administrator(actor)
    if not Authenticator.objects.filter(user=user).delete()[0]:
        raise Refusal(_("{name} has no second factor.").format(name=user.username))
    _end_sessions(user)  # the lost phone may hold one
    audit.record(actor, None, "reset the second factor of", user)


@transaction.atomic
def set_active(actor: Actor, user: User, active: bool) -> None:
    """The account keeps its roles and its place in the history."""
    _require_other_administrator(actor, user)
    user.is_active = active
    user.save(update_fields=["is_active"])
    if not active:
        user.tokens.all().delete()
        _end_sessions(user)
    audit.record(actor, None, "activated" if active else "deactivated", user)


@transaction.atomic
def set_administrator(actor: Actor, user: User, administrator: bool) -> None:
    _require_other_administrator(actor, user)
    if user.is_demo:
        raise Refusal(_("The demo account signs in without a password, and cannot administer."))
    user.is_superuser = administrator
    user.save(update_fields=["is_superuser"])
    audit.record(actor, None, "promoted" if administrator else "demoted", user)


def _require_other_administrator(actor: Actor, user: User) -> None:
    """So that somebody is left who can undo it."""
    require_administrator(actor)
    if actor.user == user:
        raise Refusal(_("Only another administrator can do this to your account."))


def _end_sessions(user: User) -> None:
    for session in Session.objects.filter(expire_date__gt=timezone.now()):
        if session.get_decoded().get(SESSION_KEY) == str(user.pk):
            session.delete()
