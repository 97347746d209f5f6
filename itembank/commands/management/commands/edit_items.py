from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _
from msgspec import UNSET

from itembank.accounts.actors import OPERATOR
from itembank.api.shapes.finding import BulkResult
from itembank.commands.base import BankCommand, Result
from itembank.errors import Refusal
from itembank.items.attributes import Attributes
from itembank.loop import bulk
from itembank.loop.filters import filters_in


class Command(BankCommand):
    help = "Tag, classify or retire many items, or make them enemies."

    def arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("ids", metavar="ID", nargs="*")
        add("--where", metavar="FILTERS", help='those of `items`, such as "domain=M&tag=old"')
        add("--add-tag", action="append", default=[], metavar="TAG")
        add("--remove-tag", action="append", default=[], metavar="TAG")
        add("--field", action="append", default=[], metavar="NAME=VALUE", help="a custom field")
        add("--band", type=int, default=UNSET, help="the expected difficulty, 1 to 5")
        add("--seconds", type=int, default=UNSET, help="the expected time")
        add("--subdomain", default="")
        add("--demand", default="")
        add("--make-enemies", action="store_true")
        add("--retire", default="", metavar="REASON")
        add("--dry-run", action="store_true", help="show the changes and make none")

    def run(self, ids: list[str], where: str | None, dry_run: bool, **given: Any) -> Result:
        filters = None if where is None else filters_in(where)
        versions = bulk.named_or_matching(OPERATOR, self.bank, ids, filters)
        order = OPERATOR, self.bank, versions, _change(**given)
        effects = bulk.preview(*order) if dry_run else bulk.apply(*order, token=None)
        return dict(BulkResult(effects, context={"applied": not dry_run}).data)

    def show(self, result: Result) -> None:
        changed = [item for item in result["items"] if item["changes"]]
        if not result["applied"]:
            self.table(changed, "id", "new_id", "attributes", "starts_version", "is_retiring")
        text = (
            _("Items changed: {count}.")
            if result["applied"]
            else _("Items that would change: {count}.")
        )
        self.say(text.format(count=len(changed)))


def _change(
    band: Any,
    seconds: Any,
    add_tag: list[str],
    remove_tag: list[str],
    field: list[str],
    **others: Any,
) -> bulk.BulkChange:
    if bare := next((text for text in field if "=" not in text), None):
        raise Refusal(_("Write “{name}=VALUE”, or “{name}=” to remove it.").format(name=bare))
    fields = dict(text.split("=", 1) for text in field)
    attributes = Attributes(band, seconds, tuple(add_tag), tuple(remove_tag), fields)
    return bulk.BulkChange(attributes, **others)
