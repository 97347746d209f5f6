from argparse import ArgumentParser

from django.utils.translation import gettext as _

from itembank.accounts.actors import OPERATOR
from itembank.api.shapes.items import describe_item
from itembank.commands.base import BankCommand, Result
from itembank.items.lookup import find_version
from itembank.items.versions import correct_key


class Command(BankCommand):
    help = "Correct an item's key. Stored raw answers are scored by the new one."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("id", metavar="ID")
        parser.add_argument("key", metavar="KEY", help='such as C, A,C or "8 | eight"')

    def run(self, id: str, key: str) -> Result:
        return describe_item(correct_key(OPERATOR, find_version(self.bank, id), key))

    def show(self, result: Result) -> None:
        self.facts(result, "id", "version", "status")
        self.say(_("Stored answers are rescored. The item needs new parameters: calibrate again."))
