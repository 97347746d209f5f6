"""Telling people that something waits for them."""

import logging
from collections.abc import Iterable
from functools import partial

from django.conf import settings
from django.core.mail import send_mass_mail
from django.db import transaction
from django.db.models import QuerySet

from itembank.accounts.actors import Actor
from itembank.accounts.models import User
from itembank.banks.models import Bank, Notice
from itembank.banks.permissions import Can, visible_banks

logger = logging.getLogger(__name__)


def notify(people: Iterable[User], bank: Bank, text: str, path: str) -> None:
    """`text` also goes out by e-mail, so it names items by ID and never quotes them."""
    notices = [Notice(bank=bank, user=user, text=text, path=path) for user in people]
    Notice.objects.bulk_create(notices)
    if settings.SENDS_EMAIL:
        subject = " ".join(f"[{bank.name}] {text}".split())[:150]
        body = f"{text}\n\n{settings.URL}{path}\n"
        mails = [(subject, body, None, [each.user.email]) for each in notices if each.user.email]
        transaction.on_commit(partial(_send, mails))


def notices_for(actor: Actor) -> QuerySet[Notice]:
    """Someone who has left a bank no longer sees what it told them."""
    return Notice.objects.filter(user=actor.user, bank__in=visible_banks(actor, Can.ENTER))


def _send(mails: list[tuple[str, str, None, list[str]]]) -> None:
    try:
        send_mass_mail(mails)
    except OSError as error:  # the notice is in the product either way
        logger.warning("E-mail could not be sent: %s", type(error).__name__)
