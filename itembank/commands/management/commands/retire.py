from argparse import ArgumentParser

from itembank.accounts.actors import OPERATOR
from itembank.commands.base import BankCommand, Result
from itembank.items.lookup import find_version
from itembank.items.versions import retire


class Command(BankCommand):
    help = "Take an item out of future releases."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("id", metavar="ID")
        parser.add_argument("--reason", required=True)

    def run(self, id: str, reason: str) -> Result:
        item = find_version(self.bank, id).item
        retire(OPERATOR, item, reason)
        return {"retired": str(item)}
