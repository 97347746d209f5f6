from argparse import ArgumentParser

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from itembank.accounts.actors import OPERATOR
from itembank.commands.base import BankCommand, Result
from itembank.errors import Refusal, some
from itembank.items.lookup import find_versions
from itembank.reviews.approval import approve
from itembank.reviews.queues import waiting


class Command(BankCommand):
    help = "Approve items, which freezes their versions."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("ids", metavar="ID", nargs="*")
        parser.add_argument("--all", dest="everything", action="store_true", help="all that wait")

    def run(self, ids: list[str], everything: bool) -> Result:
        if bool(ids) == everything:
            raise Refusal(_("Name the items, or give --all."))
        unapproved = waiting(self.bank).select_related(None).only("structured_id", "revision")
        versions = find_versions(self.bank, ids) if ids else list(unapproved)
        approve(OPERATOR, self.bank, [(version, version.revision) for version in versions])
        return {"approved": [str(version) for version in versions]}

    def show(self, result: Result) -> None:
        ids = result["approved"]
        text = ngettext("{count} item approved: {ids}", "{count} items approved: {ids}", len(ids))
        self.say(
            text.format(count=len(ids), ids=some(ids)) if ids else _("Nothing waits for approval.")
        )
