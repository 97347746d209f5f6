"""A bulk edit as a job, since one of a whole bank outlasts a proxy's patience."""

from collections.abc import Mapping

import msgspec
from django.utils.translation import gettext as _

from itembank.banks.permissions import Can
from itembank.jobs.queue import Order
from itembank.jobs.work import Work
from itembank.loop import bulk


def bulk_order(
    names: list[str] | None, filters: Mapping[str, str] | None, change: bulk.BulkChange, token: str
) -> Order:
    """The items are given as they were for the preview that `token` stands for."""
    arguments = {"names": names, "filters": filters, "change": change, "token": token}
    return Order("bulk_edit", _("Bulk edit"), Can.WRITE, msgspec.to_builtins(arguments))


def run(work: Work) -> None:
    given = work.arguments
    versions = bulk.named_or_matching(work.actor, work.bank, given["names"], given["filters"])
    change = msgspec.convert(given["change"], bulk.BulkChange)
    work.report(0, _("Changing {count:,} items, all at once").format(count=versions.count()))
    with work.finishing() as result:
        applied = bulk.apply(work.actor, work.bank, versions, change, given["token"])
        result["changed"] = len(applied.changed)
