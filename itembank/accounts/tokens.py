"""Tokens of every kind are made and found here. None can do more than its owner."""

import hashlib
import secrets
from datetime import timedelta
from typing import Any, TypeVar

from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.accounts.models import ApiToken, Token, User
from itembank.errors import Forbidden, Refusal

MAX_DAYS = 3650
TokenT = TypeVar("TokenT", bound=Token)


@transaction.atomic
def create_token(
    actor: Actor,
    user: User,
    name: str,
    days: int = 365,
    *,
    bank: models.Model | None = None,
    read_only: bool = False,
) -> str:
    """Returns the token, which cannot be shown again."""
    _require_owner(actor, user)
    secret, stored = new_secret(name, days)
    token = user.tokens.create(bank_id=bank.pk if bank else None, read_only=read_only, **stored)
    audit.record(actor, bank, "created", token, read_only=read_only)
    return secret


@transaction.atomic
def revoke_token(actor: Actor, token: ApiToken) -> None:
    _require_owner(actor, token.user)
    audit.record(actor, token.bank, "revoked", token)
    token.delete()


def new_secret(name: str, days: int) -> tuple[str, dict[str, Any]]:
    """A token, and the fields that are stored of it."""
    if not 1 <= days <= MAX_DAYS:
        raise Refusal(_("A token lasts from 1 to {limit} days.").format(limit=MAX_DAYS))
    secret = "ib_" + secrets.token_urlsafe(32)
    expiry = timezone.now() + timedelta(days=days)
    return secret, {"name": name[:100], "digest": _digest(secret), "expires_at": expiry}


def find_token(among: models.QuerySet[TokenT], secret: str) -> TokenT | None:
    return among.filter(digest=_digest(secret), expires_at__gt=timezone.now()).first()


def _require_owner(actor: Actor, user: User) -> None:
    if actor.user != user and not actor.administers_installation:
        raise Forbidden(_("You can manage only your own tokens."))


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
