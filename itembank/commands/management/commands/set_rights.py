from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from itembank.accounts.actors import OPERATOR
from itembank.commands.base import BankCommand, Result, day_argument
from itembank.items.models import Item
from itembank.items.rights import Terms, set_rights
from itembank.loop.bulk import check_size, named_or_matching
from itembank.loop.filters import filters_in


class Command(BankCommand):
    help = "Replace the rights of items. Those with the same terms share one licence."

    def arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("ids", metavar="ID", nargs="*")
        add("--where", metavar="FILTERS", help='those of `items`, such as "needs=rights"')
        add("--holder", required=True)
        add("--licence", default="", help="such as CC BY 4.0")
        add("--purpose", dest="purposes", action="append", default=[], help="none: any purpose")
        add("--until", type=day_argument, metavar="DAY", help="the last day of use")
        add("--evidence", default="", help="where the permission is on record")
        add("--source", help="by default each item keeps its own")

    def run(self, ids: list[str], where: str | None, source: str | None, **terms: Any) -> Result:
        filters = None if where is None else filters_in(where)
        versions = named_or_matching(OPERATOR, self.bank, ids, filters)
        keys = dict(versions.values_list("structured_id", "item"))
        check_size(len(keys))
        items = list(Item.objects.filter(pk__among=keys.values()).only("bank"))
        set_rights(OPERATOR, self.bank, items, source, Terms(**terms))
        return {"items": list(keys)}

    def show(self, result: Result) -> None:
        self.say(_("Items changed: {count}.").format(count=len(result["items"])))
