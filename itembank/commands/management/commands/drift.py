from argparse import ArgumentParser

from itembank.api.shapes.drift import WatchShape
from itembank.commands.base import BankCommand, Result
from itembank.drift.lookup import check_order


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
