"""One reviewer's work on one item: answering it, then approving it or asking for changes."""

from collections.abc import Collection

from django.db import transaction
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.permissions import Can
from itembank.errors import Conflict, Refusal, some
from itembank.items.models import ItemVersion
from itembank.reviews.access import must_answer, require_answered, require_on
from itembank.reviews.approval import record_approval
from itembank.reviews.assigning import latest_as_reviewed, record_steps
from itembank.reviews.comments import add_comment
from itembank.reviews.models import Attempt, Outcome
from itembank.reviews.remarks import remark
from itembank.reviews.telling import tell, writers_of


@transaction.atomic
def answer_first(actor: Actor, version: ItemVersion, revision: int, answer: str) -> Attempt:
    """Keeps the reviewer's raw answer, which may be empty, and so opens the key to them."""
    bank = version.item.bank
    require_on(actor, version.item, Can.DECIDE)
    bank.lock()
    latest_as_reviewed(bank, [(version, revision)])
    content = ItemVersion.objects.get(pk=version.pk).content
    if not must_answer(actor, version.item) or content.response is None:
        raise Conflict(_("The key of {id} is open to you already.").format(id=version))
    answer = remark(answer)
    try:
        score = content.response.score(answer) if answer else 0
    except ValueError as error:
        raise Refusal(f"{version}: {error}") from error
    audit.record(actor, bank, "answered", version)
    return version.attempts.create(
        revision=revision, user=actor.user, answer=answer, score=score, max_score=content.max_score
    )


@transaction.atomic
def decide(
    actor: Actor,
    version: ItemVersion,
    revision: int,
    *,
    approve: bool,
    confirmed: Collection[str] = (),
    note: str = "",
) -> None:
    """`confirmed` holds the ticked entries of the checklist. The note starts a thread."""
    bank = version.item.bank
    require_on(actor, version.item, Can.DECIDE)
    bank.lock()
    [now] = latest_as_reviewed(bank, [(version, revision)])
    require_answered(actor, version.item)
    checklist = bank.rules.checklist
    if unknown := sorted(set(confirmed) - set(checklist)):
        raise Refusal(_("The bank's checklist has no entry “{text}”.").format(text=some(unknown)))
    if not approve and not note.strip():
        raise Refusal(_("Say what should change, so that the author can act on it."))
    if note.strip():
        add_comment(actor, version.item.latest, note)
    if approve:
        record_approval(actor, bank, [(version, revision)])
    else:
        audit.record(actor, bank, "asked for changes to", version)
        tell(actor, bank, writers_of([now]), _("{name} asks for changes to {ids}."))
    record_steps(
        actor,
        [now],
        Outcome.APPROVED if approve else Outcome.CHANGES_REQUESTED,
        confirmed=[entry for entry in checklist if entry in confirmed],
        unconfirmed=[entry for entry in checklist if entry not in confirmed],
    )
