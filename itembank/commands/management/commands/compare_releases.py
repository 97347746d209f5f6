from argparse import ArgumentParser

from itembank.commands.base import BankCommand, Result
from itembank.pools.comparison import compare_releases
from itembank.pools.releases import find_release


class Command(BankCommand):
    help = "List what changed from one release to another."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("before", metavar="BEFORE")
        parser.add_argument("after", metavar="AFTER")

    def run(self, before: str, after: str) -> Result:
        return compare_releases(find_release(self.bank, before), find_release(self.bank, after))

    def show(self, result: Result) -> None:
        rows = [
            {"changes": kind} | row
            for kind in ("removed", "added", "changed")
            for row in result[kind]
        ]
        self.facts(result, "unchanged")
        self.table(rows, "id", "changes", "b_before", "b_after", "reason")
        self.table(result["settings"], "name", "before", "after")
