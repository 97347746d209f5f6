"""Notices about items, gathered so that an operation sends each person one."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.urls import reverse

from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.banks.notices import notify
from itembank.banks.permissions import Can, people_who
from itembank.errors import some
from itembank.items.models import DraftSave, ItemVersion
from itembank.reviews.models import Outcome, Step

Concern = tuple[int, str]  # a person's key, and the ID of an item that concerns them


def tell(
    actor: Actor, bank: Bank, concerns: Iterable[Concern], text: str, several: str = "queue"
) -> None:
    """`text` has the fields `name` and `ids`. A notice of several items links to `several`."""
    ids = defaultdict(set)
    for person, id in concerns:
        ids[person].add(id)
    ids.pop(actor.user.pk if actor.user else 0, None)
    for user in people_who(Can.ENTER, bank).filter(pk__in=ids):
        theirs = sorted(ids[user.pk])
        path = (
            reverse("review-item", args=[bank.slug, *theirs])
            if len(theirs) == 1
            else reverse(several, args=[bank.slug])
        )
        notify([user], bank, text.format(name=actor.name, ids=some(theirs)), path)


def writers_of(versions: Sequence[ItemVersion]) -> list[Concern]:
    """Whoever saved them or sent them for review."""
    keys = [version.pk for version in versions]
    saves = DraftSave.objects.filter(version__among=keys)
    sent = Step.objects.filter(version__among=keys, outcome=Outcome.SUBMITTED)
    return [
        concern
        for rows in (saves, sent)
        for concern in rows.exclude(user=None).values_list("user", "version__structured_id")
    ]
