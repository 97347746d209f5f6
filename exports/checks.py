"""What several formats need of an item."""

from django.utils.translation import gettext_lazy as _

from exports.snapshot import Item, Obstacle
from itembank.items import markup


def calibrated(item: Item) -> Obstacle | None:
    if item.estimate:
        return None
    return Obstacle("uncalibrated", _("It is not calibrated, and the format needs parameters."))


def one_point(item: Item) -> Obstacle | None:
    if item.content.max_score == 1:
        return None
    return Obstacle(
        "several_points", _("It is worth several points, and the format knows only right or wrong.")
    )


def machine_scorable(item: Item) -> Obstacle | None:
    if item.content.machine_scorable:
        return None
    return Obstacle("not_machine_scorable", _("It is an essay, which is not machine-scorable."))


def has_content(item: Item) -> Obstacle | None:
    content = item.content
    if not any(map(markup.shows_anything, (*item.pages, *content.html))):
        return Obstacle("no_content", _("Its content is not kept in the bank."))
    if content.response is None:
        return Obstacle("no_response", _("It has no response format and no key."))
    if not all(map(markup.shows_anything, (*content.options, *content.rows))):
        return Obstacle("no_content", _("One of its options or rows is empty."))
    return None
