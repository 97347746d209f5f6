"""Short forms of the steps of a review."""

from dataclasses import replace

from itembank.accounts.actors import OPERATOR
from itembank.items.versions import Draft, save_draft
from itembank.reviews.assigning import Appointment, send_for_review


def send(version, reviewer=None, by=OPERATOR, **terms):
    latest = version.item.latest
    appointment = reviewer and Appointment(reviewer.user, **terms)
    send_for_review(by, version.item.bank, [(latest, latest.revision)], appointment)


def edit(actor, version, **changes):
    latest = version.item.latest
    draft = replace(Draft.of(latest), **changes or {"title": latest.title + " again"})
    return save_draft(actor, latest, draft, revision=latest.revision)


def told(actor):
    return [notice.text for notice in actor.user.notices.order_by("pk")]


def page_of(version, rest="review/"):
    return f"/banks/main/items/{version}/{rest}"


def seen(version):
    return {"reviewed": f"{version.pk}:{version.revision}"}
