from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from itembank.analyses.orders import positions_order
from itembank.commands.analyses import AnalysisCommand
from itembank.commands.base import Result


class Command(AnalysisCommand):
    help = "Measure how an item's place in the test changes its difficulty."

    def arguments(self, parser: ArgumentParser) -> None:
        self.data_arguments(parser)
        add = parser.add_argument
        add("--bands", metavar="N", type=int, nargs="+", default=[], help="their first positions")
        add("--model", choices=["rasch", "2pl"], default="rasch")
        self.out_argument(parser)

    def run(self, domain: str, out: Path | None, **options: Any) -> Result:
        return self.analyse(positions_order(self.bank.domain(domain), **options), out)

    def show(self, result: Result) -> None:
        self.facts(result, "run", "converged", "persons")
        self.table(result["bands"], "first", "last", "n", "effect", "se")
        self.show_models(result)
