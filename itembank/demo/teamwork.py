"""The demo bank's drafts on their way through review. The comments are model-written."""

from datetime import date, timedelta

from itembank.accounts.actors import OPERATOR, Actor
from itembank.accounts.models import User
from itembank.banks.administration import set_roles
from itembank.banks.models import Bank, Role
from itembank.reviews.assigning import Appointment, send_for_review
from itembank.reviews.comments import comment, threads_of
from itembank.reviews.deciding import decide
from itembank.reviews.queues import waiting
from itembank.reviews.writing import Wanted, assign_writing

COLLEAGUES = (Role.AUTHOR, Role.REVIEWER, Role.MAINTAINER)


def review_the_drafts(bank: Bank, visitor: User, today: date) -> None:
    author, reviewer, maintainer = (_colleague(bank, role) for role in COLLEAGUES)
    cold, formula, gym = (
        waiting(bank).get(title=title)
        for title in ("Temperature drop", "Rearranging a formula", "Asking at the gym")
    )
    soon, later = today + timedelta(days=3), today + timedelta(days=14)
    send_for_review(author, bank, [(formula, formula.revision)], Appointment(visitor, soon))
    send_for_review(author, bank, [(cold, cold.revision)], Appointment(visitor, later, True))
    thread = comment(reviewer, formula.item, "Will all candidates know that g is the base?")
    reply = f"It is not needed to solve it. @{visitor.username} what do you think?"
    comment(author, formula.item, reply, thread)

    send_for_review(author, bank, [(gym, gym.revision)])
    note = "This asks two things at once. Please say that each is worth one point."
    decide(
        reviewer, gym, gym.revision, approve=False, confirmed=bank.rules.checklist[:3], note=note
    )
    comment(author, gym.item, "Agreed. I will add an instruction.", threads_of(gym.item).get())

    maths = bank.domain("M")
    wanted = Wanted(maths, 3, maths.subdomain("3"), maths.demand("3"))
    assign_writing(maintainer, bank, visitor, [wanted], due=later)


def _colleague(bank: Bank, role: Role) -> Actor:
    """With no password, so nobody can sign in as one."""
    user = User.objects.create_user(f"{bank.slug}-{role}")
    set_roles(OPERATOR, bank, user, [role])
    return Actor(user)
