from argparse import ArgumentParser

from itembank.accounts.actors import OPERATOR
from itembank.commands.base import BankCommand, Result
from itembank.items.lookup import find_version
from itembank.items.models import Status
from itembank.reviews.deciding import decide


class Command(BankCommand):
    help = "Send an item that is not yet approved back to its author."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("id", metavar="ID")
        parser.add_argument("--note", required=True, help="what should change")

    def run(self, id: str, note: str) -> Result:
        version = find_version(self.bank, id)
        decide(OPERATOR, version, version.revision, approve=False, note=note)
        return {"id": str(version), "status": Status.CHANGES_REQUESTED.value}
