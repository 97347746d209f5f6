from argparse import ArgumentParser

from itembank.api.shapes.items import describe_items
from itembank.commands.base import BankCommand, Result
from itembank.items.models import Status
from itembank.loop.filters import NEEDS, ItemFilter


class Command(BankCommand):
    help = "List the latest version of each item."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--domain", metavar="D")
        parser.add_argument("--search", metavar="TEXT")
        parser.add_argument("--status", choices=Status.values)
        parser.add_argument("--needs", choices=list(NEEDS))

    def run(self, domain: str | None, **filters: str | None) -> Result:
        filters["domain"] = domain and self.bank.domain(domain).code
        return {"items": describe_items(ItemFilter(self.bank, filters).checked())}

    def show(self, result: Result) -> None:
        rows = [item | (item["parameters"] or {}) for item in result["items"]]
        self.table(rows, "id", "source_id", "title", "status", "format", "model", "a", "b", "n")
