"""What one person may know of an item's review. The page and the API both show this."""

from dataclasses import dataclass, field

from itembank.accounts.actors import Actor
from itembank.banks.permissions import Can, granted
from itembank.items.models import UNAPPROVED, ItemVersion
from itembank.reviews import access
from itembank.reviews.approval import written_by
from itembank.reviews.comments import threads_of
from itembank.reviews.models import Attempt, Comment, Outcome, ReviewAssignment, Step
from itembank.reviews.telling import writers_of


@dataclass
class Dossier:
    """While `must_answer` holds, everything that could give the key away stays empty."""

    version: ItemVersion
    assignments: list[ReviewAssignment]
    must_answer: bool
    may_decide: bool
    may_comment: bool
    wrote_it: bool
    key: str = ""
    steps: list[Step] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)
    threads: list[Comment] = field(default_factory=list)
    mentionable: list[str] = field(default_factory=list)
    last_read: str = ""  # the save that the person last decided or commented on, if outdated

    @property
    def approved_in_a_step(self) -> bool:
        """Not so when it was approved among many, or imported as approved."""
        return any(s.version == self.version and s.outcome == Outcome.APPROVED for s in self.steps)


def dossier_of(actor: Actor, version: ItemVersion) -> Dossier:
    item, bank = version.item, version.item.bank
    assignments = access.open_assignments(bank).filter(version__item=item)
    dossier = Dossier(
        version,
        assignments=list(assignments.select_related("user", "assigned_by", "version")),
        must_answer=access.must_answer(actor, item),
        may_decide=version.status in UNAPPROVED and access.may(actor, item, Can.DECIDE),
        may_comment=access.may(actor, item, Can.COMMENT),
        wrote_it=bool(written_by(actor, bank, [version])),
    )
    if not dossier.must_answer:
        _disclose(actor, dossier)
    return dossier


def _disclose(actor: Actor, dossier: Dossier) -> None:
    version, item = dossier.version, dossier.version.item
    dossier.key = version.content.response.key_text if version.content.response else ""
    dossier.steps = list(Step.objects.filter(version__item=item).select_related("user", "version"))
    dossier.attempts = list(version.attempts.select_related("user"))
    dossier.threads = list(threads_of(item))
    replies = [reply for thread in dossier.threads for reply in thread.replies.all()]
    said = sorted([*dossier.steps, *dossier.threads, *replies], key=lambda each: each.at)
    mine = [str(each) for each in said if each.user == actor.user]
    if mine and mine[-1] != f"{version}@{version.revision}":
        dossier.last_read = mine[-1]
    people = access.readers_of(item).exclude(username=actor.name).order_by("username")
    if Can.VIEW not in granted(actor, item.bank):  # a guest learns only who works on this item
        involved = [each.user_id for each in said] + [each.user_id for each in dossier.assignments]
        involved += [each.assigned_by_id for each in dossier.assignments]
        involved += [pk for pk, _id in writers_of([version])]
        people = people.filter(pk__in=[pk for pk in involved if pk])
    dossier.mentionable = [person.username for person in people]
