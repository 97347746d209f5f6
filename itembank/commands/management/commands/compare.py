from argparse import ArgumentParser

from itembank.analyses.runs import find_run
from itembank.commands.analyses import AnalysisCommand
from itembank.commands.base import Result


class Command(AnalysisCommand):
    help = "Compare a calibration with the other models of the same answers."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("number", metavar="RUN", type=int)

    def run(self, number: int) -> Result:
        from itembank.analyses.comparison import compare_runs

        return compare_runs(find_run(self.bank, number))

    def show(self, result: Result) -> None:
        self.show_models(result)
