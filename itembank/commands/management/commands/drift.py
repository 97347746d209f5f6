from argparse import ArgumentParser

from django.utils.translation import gettext as _

from itembank.api.shapes.drift import WatchShape
from itembank.commands.base import BankCommand, Result
from itembank.drift.lookup import check_order
from itembank.drift.models import Action


class Command(BankCommand):
    help = "Check a domain's items against their adopted parameters, on all batches so far."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--domain", metavar="D", required=True)

    def run(self, domain: str) -> Result:
        watched = self.bank.domain(domain)
        self.run_job(check_order(watched))
        return WatchShape(watched.watch).data

    def show(self, result: Result) -> None:
        columns = ("id", "source_id", "status", "kind", "shift", "se", "since", "n", "exposure")
        self.table(result["items"], *columns)
        if not any(item["n"] for item in result["items"]):
            self.say(_("There are no answers yet that the parameters did not come from."))
        if alarms := sum(item["alarm"] for item in result["items"]):
            self.say(_("Alarms that wait for a decision: {count}.").format(count=alarms))
            self.say(f"  itembank decide {self.bank} ID {'|'.join(Action.values)}")
