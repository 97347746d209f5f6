from argparse import ArgumentParser
from pathlib import Path

from django.utils.translation import ngettext

from itembank.accounts.actors import OPERATOR
from itembank.api.shapes.items import describe_items
from itembank.commands.base import BankCommand, Result, write_new
from itembank.items.models import CustomField
from itembank.loop.filters import ItemFilter
from itembank.loop.list_files import list_as_xlsx


class Command(BankCommand):
    help = "List the latest version of each item."

    def arguments(self, parser: ArgumentParser) -> None:
        for name, each in ItemFilter.declared_filters.items():
            choices = ", ".join(str(key) for key, _label in each.extra.get("choices", ()))
            text = f"{each.label}: {choices}" if choices else str(each.label)
            parser.add_argument(f"--{name.replace('_', '-')}", metavar="VALUE", help=text)
        parser.add_argument(
            "--field",
            action="append",
            default=[],
            metavar="NAME=VALUE",
            help="a custom field; NAME_min and NAME_max for numbers and dates",
        )
        parser.add_argument("--view", metavar="NAME", help="start from a shared view")
        parser.add_argument(
            "--xlsx", type=Path, metavar="FILE", help="also write a new spreadsheet"
        )

    def run(self, field: list[str], xlsx: Path | None, **filters: str | None) -> Result:
        for name, _sign, value in (text.partition("=") for text in field):
            filters[CustomField(name=name).key] = value
        chosen = ItemFilter.of_view(OPERATOR, self.bank, filters)
        if xlsx:
            write_new(xlsx, list_as_xlsx(OPERATOR, chosen))
        return {"items": describe_items(chosen.keys())}

    def show(self, result: Result) -> None:
        rows = [item | (item["parameters"] or {}) for item in result["items"]]
        self.table(rows, "id", "source_id", "title", "status", "format", "model", "a", "b", "n")
        self.say(ngettext("{count} item", "{count} items", len(rows)).format(count=len(rows)))
