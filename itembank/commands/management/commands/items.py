from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import ngettext

from itembank.accounts.actors import OPERATOR
from itembank.api.shapes.items import describe_items
from itembank.commands.base import BankCommand, Result, write_new
from itembank.items.models import CustomField
from itembank.loop.filters import ItemFilter, one_value_each
from itembank.loop.list_files import list_as_xlsx
from itembank.loop.summaries import outlines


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

    def prepare(self, options: dict[str, Any]) -> None:
        super().prepare(options)
        # Most of the work goes into the wording, which the table does not show.
        self.describe = describe_items if options["json"] else outlines

    def run(self, field: list[str], xlsx: Path | None, **filters: str | None) -> Result:
        given = (text.partition("=") for text in field)
        filters |= one_value_each((CustomField(name=name).key, value) for name, _is, value in given)
        chosen = ItemFilter.of_view(OPERATOR, self.bank, filters)
        if xlsx:
            write_new(xlsx, list_as_xlsx(OPERATOR, chosen))
        return {"items": list(self.describe(chosen.keys()))}

    def show(self, result: Result) -> None:
        rows = [item | (item["parameters"] or {}) for item in result["items"]]
        self.table(rows, "id", "source_id", "title", "status", "format", "model", "a", "b", "n")
        self.say(ngettext("{count} item", "{count} items", len(rows)).format(count=len(rows)))
