from argparse import ArgumentParser
from string import ascii_uppercase
from typing import Any

from itembank.commands.base import BankCommand, Result, file_argument
from itembank.imports.orders import items_order, pairs


class Command(BankCommand):
    help = "Import decks, item tables and other banks. An import with a problem imports nothing."

    def arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("files", metavar="FILE", nargs="+", type=file_argument)
        add("--key-file", metavar="FILE", type=file_argument, help="an item table, joined by ID")
        for name in ("domain", "subdomain", "demand"):
            add(f"--{name}", help="for items that bring none")
        add("--scaling", "--D", metavar="D", type=float, help="for parameters with no column D")
        add("--sheet", help="of a workbook with several")
        add("--column", dest="columns", metavar="HEADER=NAME", action="append", default=[])
        add("--dry-run", action="store_true", help="only say what would happen")
        add("--skip-faulty", action="store_true", help="take the good items and list the rest")
        add("--overwrite", action="store_true", help="let a conflict end in a new draft")
        add("--placeholders", action="store_true", help="stand in for missing pictures and sound")

    def run(self, columns: list[str], **options: Any) -> Result:
        return self.run_job(items_order(columns=pairs(columns), **options))

    def show(self, result: Result) -> None:
        read = [_with_key_spelt(item) for item in result["items"] if "content" in item]
        self.table(read, "slide", "row", "id", "outcome", "format", "text", "key")
        self.facts(result, "created", "updated", "unchanged")
        self.table(result["problems"], "file", "slide", "row", "kind", "message")
        self.table(result["skipped"], "file", "slide", "row", "reason")
        for note in result["notes"]:
            self.say(note)
        if result.get("dry_run"):
            self.say("This was only a check. Nothing was imported.")


def _with_key_spelt(item: Result) -> Result:
    content = item["content"]
    key = (ascii_uppercase[one] if content["options"] else one for one in content["key"])
    return item | content | {"text": content["text"][:60], "key": ", ".join(key)}
