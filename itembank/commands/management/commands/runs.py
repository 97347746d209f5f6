from argparse import ArgumentParser
from pathlib import Path

from django.utils.translation import gettext as _

from itembank.analyses.descriptions import describe_runs
from itembank.analyses.runs import listed_runs
from itembank.commands.analyses import AnalysisCommand
from itembank.commands.base import Result
from itembank.errors import Refusal


class Command(AnalysisCommand):
    help = "List the bank's analyses, or show one."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("number", metavar="RUN", type=int, nargs="?")
        self.out_argument(parser)

    def run(self, number: int | None, out: Path | None) -> Result:
        if number is not None:
            return self.describe(number, out)
        if out:
            raise Refusal(_("Name the run whose table you want."))
        return {"runs": describe_runs(list(listed_runs(self.bank)), self.bank)}

    def show(self, result: Result) -> None:
        self.table(result.get("runs", [result]), "run", "title", "batches", "started_at", "stale")
