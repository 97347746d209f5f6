"""Threads of comments on an item. They stay with it through all its versions."""

import re

from django.db import transaction
from django.db.models import Prefetch, QuerySet
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.permissions import Can
from itembank.errors import NotFound, Refusal
from itembank.items.models import Item, ItemVersion
from itembank.reviews.access import readers_of, require_answered, require_on
from itembank.reviews.models import Comment
from itembank.reviews.remarks import remark
from itembank.reviews.telling import tell, writers_of

MENTION = re.compile(r"(?<![\w@])@([\w.@+-]*\w)")


def threads_of(item: Item) -> QuerySet[Comment]:
    """The first comment of each, with its `replies`. Open threads come first."""
    comments = Comment.objects.select_related("user", "version")
    firsts = comments.filter(version__item=item, thread=None).order_by("resolved", "pk")
    return firsts.prefetch_related(Prefetch("replies", comments))


def find_thread(item: Item, pk: int) -> Comment:
    if thread := Comment.objects.filter(version__item=item, thread=None, pk=pk).first():
        return thread
    raise NotFound(_("{id} has no such thread of comments.").format(id=item))


@transaction.atomic
def comment(actor: Actor, item: Item, text: str, thread: Comment | None = None) -> Comment:
    """Tells the item's writers, the thread's participants and whoever is mentioned."""
    require_on(actor, item, Can.COMMENT)
    require_answered(actor, item)
    version = item.latest
    made = add_comment(actor, version, text, thread)
    following = {person for person, _id in writers_of([version])}
    if thread:
        following |= {thread.user_id or 0, *thread.replies.values_list("user", flat=True)}
        Comment.objects.filter(pk=thread.pk).update(resolved=False)
    told = readers_of(item).filter(pk__in=following).exclude(pk__in=mentioned(item, made.text))
    concerns = [(person.pk, str(version)) for person in told]
    tell(actor, item.bank, concerns, _("{name} commented on {ids}."))
    return made


def add_comment(
    actor: Actor, version: ItemVersion, text: str, thread: Comment | None = None
) -> Comment:
    """Part of an operation that has checked the actor's role."""
    if not (text := remark(text)):
        raise Refusal(_("The comment is empty."))
    bank = version.item.bank
    made = version.comments.create(
        revision=version.revision, user=actor.user, thread=thread, text=text
    )
    audit.record(actor, bank, "commented on", version)
    concerns = [(person, str(version)) for person in mentioned(version.item, text)]
    tell(actor, bank, concerns, _("{name} mentioned you on {ids}."))
    return made


def mentioned(item: Item, text: str) -> list[int]:
    """The keys of those named who can open the item. Nobody else hears of it."""
    names = {name.casefold() for name in MENTION.findall(text)}
    readers = readers_of(item).values_list("pk", "username") if names else []
    return [pk for pk, name in readers if name.casefold() in names]


@transaction.atomic
def resolve(actor: Actor, thread: Comment, *, resolved: bool = True) -> None:
    item = thread.version.item
    require_on(actor, item, Can.COMMENT)
    require_answered(actor, item)
    thread.resolved = resolved
    thread.save(update_fields=["resolved"])
    verb = "resolved a thread on" if resolved else "reopened a thread on"
    audit.record(actor, item.bank, verb, thread.version, thread=thread.pk)
