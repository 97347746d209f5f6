from argparse import ArgumentParser

from itembank.accounts.actors import OPERATOR
from itembank.analyses.adoption import adopt_run
from itembank.analyses.runs import find_run
from itembank.commands.analyses import AnalysisCommand
from itembank.commands.base import Result


class Command(AnalysisCommand):
    help = "Adopt a run's item parameters or position effects."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("number", metavar="RUN", type=int)
        parser.add_argument("ids", metavar="ID", nargs="*", help="by default all firm estimates")
        parser.add_argument("--reason", default="")

    def run(self, number: int, ids: list[str], reason: str) -> Result:
        return adopt_run(OPERATOR, find_run(self.bank, number), ids or None, reason)

    def show(self, result: Result) -> None:
        if "adopted" in result:
            self.show_adoption(result)
        else:
            columns = ("first", "last", "effect")
            rows = [dict(zip(columns, band, strict=True)) for band in result["position_effects"]]
            self.table(rows, *columns)
