from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, granted, require
from itembank.errors import Conflict, Forbidden, some
from itembank.items.models import UNAPPROVED, DraftSave, ItemVersion, Status
from itembank.reviews.models import Approval
from itembank.reviews.telling import tell, writers_of
from itembank.rows import insert

Reviewed = Sequence[tuple[ItemVersion, int]]  # each with the revision that was read


@transaction.atomic
def approve(actor: Actor, bank: Bank, reviewed: Reviewed) -> None:
    """Approves and freezes each version, provided that it is still at the revision reviewed."""
    require(actor, bank, Can.REVIEW)
    bank.lock()
    record_approval(actor, bank, reviewed)


def as_reviewed(bank: Bank, reviewed: Reviewed) -> list[ItemVersion]:
    """The versions as they are now, if unchanged and still unapproved. Hold the bank's lock."""
    revisions = {version.pk: revision for version, revision in reviewed}
    versions = ItemVersion.objects.filter(bank=bank, pk__among=revisions)
    rows = list(versions.only("structured_id", "revision", "status", "is_latest", "item"))
    if changed := [str(row) for row in rows if row.revision != revisions[row.pk]]:
        raise Conflict(
            _("Changed since you looked, so review again: {ids}.").format(ids=some(changed))
        )
    if settled := [str(row) for row in rows if row.status not in UNAPPROVED]:
        raise Conflict(_("Approved or retired already: {ids}.").format(ids=some(settled)))
    return rows


def record_approval(actor: Actor, bank: Bank, reviewed: Reviewed) -> None:
    """Part of an operation that has checked the actor's role and holds the bank's lock."""
    rows = as_reviewed(bank, reviewed)
    if own := written_by(actor, bank, rows):
        raise Forbidden(
            _(
                "You wrote {ids}, so someone else has to approve. A team of one can allow "
                "self-approval in the bank's settings."
            ).format(ids=some(own))
        )
    versions = ItemVersion.objects.filter(pk__among=[row.pk for row in rows])
    versions.update(status=Status.APPROVED, frozen=True)
    for version, _revision in reviewed:
        version.status, version.frozen = Status.APPROVED, True
    sign(actor, bank, rows)
    tell(actor, bank, writers_of(rows), _("{name} approved {ids}."))


def sign(actor: Actor, bank: Bank, approved: Sequence[ItemVersion]) -> None:
    """Records who approved them. Their status says so already."""
    insert(Approval, "version revision", ((v.pk, v.revision) for v in approved), user=actor.user)
    audit.record(actor, bank, "approved", approved)


def written_by(actor: Actor, bank: Bank, versions: Sequence[ItemVersion]) -> list[str]:
    """The IDs of those that the actor may not approve, having written them."""
    saves = barring_saves(actor, bank).filter(version__among=[version.pk for version in versions])
    return sorted(set(saves.values_list("version__structured_id", flat=True)))


def barring_saves(actor: Actor, bank: Bank) -> QuerySet[DraftSave]:
    """The saves that keep the actor from approving their versions."""
    if actor.user is None or bank.rules.self_approval:
        return DraftSave.objects.none()
    saves = DraftSave.objects.filter(user=actor.user)
    # A maintainer may import items as approved anyway.
    return saves.filter(imported=False) if Can.MAINTAIN in granted(actor, bank) else saves
