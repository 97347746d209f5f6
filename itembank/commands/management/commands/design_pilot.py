from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from itembank.commands.base import Result
from itembank.commands.pools import DesignCommand
from itembank.imports.orders import pairs
from itembank.pools.designs import pilot_order


class Command(DesignCommand):
    help = "Spread items over the balanced booklets of a pilot study."

    def arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--name", required=True)
        several: dict[str, Any] = {"action": "append", "default": []}
        add("--domain", metavar="D=LENGTH", help="and its items in one booklet", **several)
        add("--pool", metavar="NAME=LENGTH", help="a saved pool in place of its domain", **several)
        add("--block", type=int, default=1, help="so many items stay together, for fewer booklets")
        add("--purpose", default="", help="what the items' rights must cover")
        add("--drafts", action="store_true", help="take unapproved versions too")

    def run(self, domain: list[str], pool: list[str], block: int, **options: Any) -> Result:
        sections = [
            {source: name, "length": length, "block": block}
            for source, texts in (("domain", domain), ("pool", pool))
            for text in texts
            for name, length in pairs([text]).items()
        ]
        return self.design(pilot_order(self.bank, sections=sections, **options))

    def show(self, result: Result) -> None:
        self.summary(result)
        rows = [
            section
            | {name: _span(*section[f"per_{name}"]) for name in ("item", "position", "pair")}
            | {"balance": _("exact") if section["exact"] else _("near")}
            for section in result["report"]["sections"]
        ]
        self.say(_("Booklets that hold an item, an item at a position, and a pair of items:"))
        self.table(rows, "domain", "items", "length", "item", "position", "pair", "balance")
        text = _("Aim for {persons} persons, and {least_persons} at least. Next: print-booklets.")
        self.say(text.format(**result["report"]))


def _span(least: int, most: int) -> str:
    return str(least) if least == most else f"{least}–{most}"
