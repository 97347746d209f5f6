from argparse import ArgumentParser

from itembank.accounts.actors import OPERATOR
from itembank.commands.base import BankCommand, Result
from itembank.items.lookup import find_version
from itembank.items.versions import retire
from itembank.pools.releases import releases_holding


class Command(BankCommand):
    help = "Withdraw an item at once, and list the releases that hold it."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("id", metavar="ID")
        parser.add_argument("--reason", required=True)

    def run(self, id: str, reason: str) -> Result:
        item = find_version(self.bank, id).item
        retire(OPERATOR, item, reason)
        return {"retired": str(item), "releases": releases_holding(item)}
