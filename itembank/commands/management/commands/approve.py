from argparse import ArgumentParser

from django.utils.translation import gettext as _

from itembank.accounts.actors import OPERATOR
from itembank.commands.base import BankCommand, Result
from itembank.errors import Refusal
from itembank.items.lookup import find_version, latest_versions
from itembank.items.models import UNAPPROVED
from itembank.reviews.approval import approve


class Command(BankCommand):
    help = "Approve items, which freezes their versions."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("ids", metavar="ID", nargs="*")
        parser.add_argument("--all", dest="everything", action="store_true", help="all that wait")

    def run(self, ids: list[str], everything: bool) -> Result:
        if bool(ids) == everything:
            raise Refusal(_("Name the items, or give --all."))
        waiting = latest_versions(self.bank).filter(status__in=UNAPPROVED)
        versions = [find_version(self.bank, id) for id in ids] or list(waiting)
        approve(OPERATOR, self.bank, [(version, version.revision) for version in versions])
        return {"approved": [str(version) for version in versions]}
