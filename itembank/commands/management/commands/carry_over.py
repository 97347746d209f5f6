from argparse import ArgumentParser

from itembank.accounts.actors import OPERATOR
from itembank.api.shapes.items import describe_item
from itembank.commands.base import BankCommand, Result
from itembank.items.lookup import find_version
from itembank.loop.revising import keep_parameters


class Command(BankCommand):
    help = "Give a new version the parameters of the one before it."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("id", metavar="ID")
        parser.add_argument("--reason", required=True, help="why they still hold")

    def run(self, id: str, reason: str) -> Result:
        version = find_version(self.bank, id)
        keep_parameters(OPERATOR, version, reason)
        return describe_item(version)

    def show(self, result: Result) -> None:
        self.table([result | result["parameters"]], "id", "model", "a", "b", "c", "steps")
