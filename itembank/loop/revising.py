"""What an edit of a frozen version means for its parameters and its answers."""

from dataclasses import replace
from enum import StrEnum

import msgspec
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.notices import notify
from itembank.banks.permissions import Can, granted, people_who, require
from itembank.errors import Refusal
from itembank.items.models import ItemVersion, Status
from itembank.items.versions import Draft, correct_key, save_draft
from itembank.parameters.history import carry_over, current_records
from itembank.reviews.models import Task
from itembank.reviews.tasks import open_tasks, settle

_KEEPING = "carry_over"  # the kind of task


class Consequence(StrEnum):
    KEY_CORRECTION = "key_correction"  # only the key differs, so answers can be rescored
    PARAMETERS_MAY_HOLD = "parameters_may_hold"
    PARAMETERS_LOST = "parameters_lost"


def consequence_of(version: ItemVersion, draft: Draft) -> Consequence | None:
    if not version.frozen or draft == Draft.of(version):
        return None
    if version.status != Status.RETIRED and _differs_only_in_key(version, draft):
        return Consequence.KEY_CORRECTION
    if not current_records([version]):
        return None
    if draft.content.response == version.content.response and (
        draft.content.max_score == version.max_score
    ):
        return Consequence.PARAMETERS_MAY_HOLD
    return Consequence.PARAMETERS_LOST


def _differs_only_in_key(version: ItemVersion, draft: Draft) -> bool:
    before, after = version.content.response, draft.content.response
    if before is None or after is None:
        return False
    try:
        corrected = msgspec.structs.replace(
            version.content, response=before.with_key(after.key_text)
        )
    except ValueError:
        return False
    return draft == replace(Draft.of(version), content=corrected)


@transaction.atomic
def revise_keeping_parameters(
    actor: Actor, version: ItemVersion, draft: Draft, reason: str
) -> ItemVersion:
    """Starts the next version. From someone who is no maintainer, keeping them is a proposal."""
    if not reason.strip():
        raise Refusal(_("Say why the parameters still hold."))
    revised = save_draft(actor, version, draft, revision=version.revision)
    if Can.MAINTAIN in granted(actor, version.item.bank):
        keep_parameters(actor, revised, reason)
    else:
        text = _("{name} says that the parameters of {id} still hold: {reason}")
        _propose(actor, revised, _KEEPING, text.format(name=actor.name, id=version, reason=reason))
    return revised


@transaction.atomic
def keep_parameters(actor: Actor, version: ItemVersion, reason: str) -> None:
    """Carries them over, which settles a proposal to do so."""
    carry_over(actor, version, reason)
    settle(actor, version.tasks.filter(kind=_KEEPING), reason)


@transaction.atomic
def revise_key(actor: Actor, version: ItemVersion, key: str) -> ItemVersion:
    """Corrects the key. From someone who is no maintainer, that is a proposal."""
    if Can.MAINTAIN in granted(actor, version.item.bank):
        return correct_key(actor, version, key)
    text = _("{name} says that the key should be {key}.").format(name=actor.name, key=key)
    _propose(actor, version, "proposed_key", text)
    return version


def _propose(actor: Actor, version: ItemVersion, kind: str, reason: str) -> None:
    bank = version.item.bank
    require(actor, bank, Can.WRITE)
    bank.lock()
    if earlier := version.tasks.filter(kind=kind, closed_at=None).first():
        earlier.reason = f"{earlier.reason} {reason}"
        earlier.save(update_fields=["reason"])
    else:
        evidence = f"proposal {version.tasks.count() + 1}"
        open_tasks([Task(version=version, kind=kind, reason=reason, evidence=evidence)])
    text = _("A proposal on {id} waits for a maintainer.").format(id=version)
    notify(people_who(Can.MAINTAIN, bank), bank, text, reverse("item", args=[bank.slug, version]))
    audit.record(actor, bank, "made a proposal on", version, kind=kind)
