"""Tokens with which a delivery system downloads one release.

They are kept apart from people's API tokens, so no other route can take one by mistake.
"""

from django.db import transaction
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.accounts.tokens import find_token, new_secret
from itembank.banks.permissions import Can, granted, require
from itembank.errors import NotFound
from itembank.pools.models import DeliveryToken, Release


@transaction.atomic
def create_delivery_token(
    actor: Actor, release: Release, name: str, days: int = 365
) -> tuple[DeliveryToken, str]:
    """With its secret, which cannot be shown again."""
    require(actor, release.bank, Can.MAINTAIN)
    secret, stored = new_secret(name, days)
    token = release.tokens.create(user=actor.user, **stored)
    audit.record(actor, release.bank, "created", token)
    return token, secret


@transaction.atomic
def revoke_delivery_token(actor: Actor, release: Release, pk: int) -> None:
    require(actor, release.bank, Can.MAINTAIN)
    if not (token := release.tokens.filter(pk=pk).first()):
        raise NotFound(_("The release has no token number {number}.").format(number=pk))
    audit.record(actor, release.bank, "revoked", token)
    token.delete()


def valid_token(secret: str) -> DeliveryToken | None:
    """A token also ends when whoever made it may no longer export."""
    token = find_token(DeliveryToken.objects.all(), secret)
    if token and Can.MAINTAIN in granted(Actor(token.user), token.release.bank):
        return token
    return None
