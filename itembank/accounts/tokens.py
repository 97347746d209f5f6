"""API tokens. A token can do what its owner can do."""

import hashlib
import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.accounts.models import ApiToken, User
from itembank.errors import Forbidden, Refusal

MAX_DAYS = 3650


@transaction.atomic
def create_token(actor: Actor, user: User, name: str, days: int = 365) -> str:
    """Returns the token, which cannot be shown again."""
    _require_owner(actor, user)
    if not 1 <= days <= MAX_DAYS:
        raise Refusal(_("A token lasts from 1 to {limit} days.").format(limit=MAX_DAYS))
    secret = "ib_" + secrets.token_urlsafe(32)
    token = user.tokens.create(
        name=name[:100], digest=_digest(secret), expires_at=timezone.now() + timedelta(days=days)
    )
    audit.record(actor, None, "created", token)
    return secret


@transaction.atomic
def revoke_token(actor: Actor, token: ApiToken) -> None:
    _require_owner(actor, token.user)
    audit.record(actor, None, "revoked", token)
    token.delete()


def owner_of(secret: str) -> User | None:
    return User.objects.filter(
        is_active=True, tokens__digest=_digest(secret), tokens__expires_at__gt=timezone.now()
    ).first()


def _require_owner(actor: Actor, user: User) -> None:
    if actor.user != user and not actor.administers_installation:
        raise Forbidden(_("You can manage only your own tokens."))


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
