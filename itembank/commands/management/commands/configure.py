import json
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
        parser.add_argument("--name", help="the name that pages show")

    def run(self, changes: list[str], **others: str | None) -> Result:
        if changes or any(others.values()):
            self.bank = configure(OPERATOR, self.bank, pairs(changes), **others)
        return BankShape(self.bank).data

    def show(self, result: Result) -> None:
        self.facts(result, "name", "id_pattern")
        for name, value in result["settings"].items():
            self.say(f"  {name} = {json.dumps(value, ensure_ascii=False)}")
