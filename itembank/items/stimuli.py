"""Passages and figures that several items share. Each item keeps the version that it pins."""

from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, require
from itembank.errors import Conflict, NotFound, Refusal
from itembank.items import markup
from itembank.items.content import Content
from itembank.items.media import require_media
from itembank.items.models import ItemVersion, Stimulus, StimulusVersion, VersionQuerySet
from itembank.items.versions import Draft, Edit, save_drafts


def newest_stimuli(bank: Bank) -> QuerySet[StimulusVersion]:
    newer = StimulusVersion.objects.filter(
        stimulus=OuterRef("stimulus"), number__gt=OuterRef("number")
    )
    versions = StimulusVersion.objects.filter(~Exists(newer), stimulus__bank=bank)
    return versions.order_by("title", "pk")


def with_item_counts(versions: QuerySet[StimulusVersion]) -> QuerySet[StimulusVersion]:
    pins = "stimulus__versions__pinned_by"
    return versions.annotate(items=Count(pins, filter=Q(**{f"{pins}__is_latest": True})))


def find_stimulus(bank: Bank, pk: int, number: int | None = None) -> StimulusVersion:
    """Without a number, the newest version."""
    versions = StimulusVersion.objects.filter(stimulus__bank=bank, stimulus=pk).order_by("number")
    if version := (versions if number is None else versions.filter(number=number)).last():
        return version
    raise NotFound(_("The bank has no such shared stimulus."))


def items_with(stimulus: Stimulus) -> VersionQuerySet:
    versions = ItemVersion.objects.filter(stimulus__stimulus=stimulus, is_latest=True)
    return versions.in_order().select_related("stimulus")


@transaction.atomic
def save_stimulus(
    actor: Actor, bank: Bank, title: str, pages: Sequence[str], base: StimulusVersion | None = None
) -> StimulusVersion:
    """A new stimulus, or the version after `base`. No item changes."""
    require(actor, bank, Can.WRITE)
    bank.lock()
    title = markup.one_line(title)
    content = Content(tuple(pages)).sanitised()
    if not title or not any(map(markup.shows_anything, content.pages)):
        raise Refusal(_("A shared stimulus needs a title and some content."))
    require_media(bank, content.media)
    if base and base != find_stimulus(bank, base.stimulus_id):
        message = _("{id} was changed by someone else in the meantime. Your text was not saved.")
        raise Conflict(message.format(id=base.title))
    if base and (title, list(content.pages)) == (base.title, base.pages):
        return base
    stimulus = base.stimulus if base else bank.stimuli.create()
    version = stimulus.versions.create(
        number=base.number + 1 if base else 1, title=title, pages=list(content.pages)
    )
    audit.record(actor, bank, "edited" if base else "created", version)
    return version


def pin(actor: Actor, shared: StimulusVersion, items: Sequence[ItemVersion]) -> list[ItemVersion]:
    """An edit like any other: a frozen version stays as it is, and the next one starts."""
    edits = [
        Edit(version, replace(Draft.of(version), stimulus=shared), version.revision)
        for version in items
    ]
    return save_drafts(actor, shared.stimulus.bank, edits)
