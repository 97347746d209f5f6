from argparse import ArgumentParser

from itembank.accounts.actors import OPERATOR
from itembank.api.shapes.banks import BankShape
from itembank.banks.administration import configure
from itembank.commands.base import BankCommand, Result
from itembank.imports.orders import pairs


class Command(BankCommand):
    help = "Show or change a bank's settings, or widen its ID pattern."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--set", dest="changes", metavar="NAME=VALUE", action="append", default=[]
        )
        parser.add_argument("--id-pattern", metavar="PATTERN")

    def run(self, changes: list[str], id_pattern: str | None) -> Result:
        if changes or id_pattern:
            self.bank = configure(OPERATOR, self.bank, pairs(changes), id_pattern=id_pattern)
        return BankShape(self.bank).data

    def show(self, result: Result) -> None:
        self.facts(result, "id_pattern")
        self.table(
            [{"name": k, "value": str(v)} for k, v in result["settings"].items()], "name", "value"
        )
