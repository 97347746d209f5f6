from argparse import ArgumentParser
from pathlib import Path

from itembank.accounts.actors import OPERATOR
from itembank.commands.base import BankCommand, Result, write_new
from itembank.imports.deck_export import export_deck
from itembank.items.models import Status
from itembank.loop.filters import ItemFilter


class Command(BankCommand):
    help = "Write the latest version of items to a PowerPoint deck, which shows their keys."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument("--domain", metavar="D")
        parser.add_argument("--search", metavar="TEXT")
        parser.add_argument("--status", choices=Status.values)

    def run(self, file: Path, **filters: str | None) -> Result:
        data, selection = export_deck(OPERATOR, self.bank, ItemFilter(self.bank, filters).checked())
        write_new(file, data)
        return {"file": str(file), **selection.summary}

    def show(self, result: Result) -> None:
        self.facts(result | {"items": len(result["items"])}, "file", "items")
        self.table(result["left_out"], "id", "reason")
        for note in result["notes"]:
            self.say(note)
