from argparse import ArgumentParser

from itembank.analyses.orders import LinkMethod, repeat_order
from itembank.analyses.runs import find_run
from itembank.commands.analyses import AnalysisCommand
from itembank.commands.base import Result


class Command(AnalysisCommand):
    help = "Repeat an analysis of the same batches, by today's keys."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("number", metavar="RUN", type=int)
        parser.add_argument("--link", choices=LinkMethod.values, default="", help="to the scale")

    def run(self, number: int, link: str) -> Result:
        return self.analyse(repeat_order(find_run(self.bank, number), link))

    def show(self, result: Result) -> None:
        self.facts(result, "run", "title")
