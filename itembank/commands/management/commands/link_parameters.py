from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from itembank.analyses.orders import LinkMethod, parameters_order
from itembank.commands.analyses import AnalysisCommand
from itembank.commands.base import Result, file_argument


class Command(AnalysisCommand):
    help = "Link parameters that were estimated elsewhere to the domain's scale."

    def arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", metavar="FILE", type=file_argument, help="an item table with parameters")
        add("--domain", metavar="D", required=True)
        self.link_arguments(parser, LinkMethod.MEAN_MEAN.value)
        add("--scaling", metavar="D", type=float, help="for a table with no column D")
        add("--sheet", default="", help="of a workbook with several")
        add("--adopt", action="store_true", help="for the items that have no parameters yet")
        self.out_argument(parser)

    def run(self, domain: str, out: Path | None, **options: Any) -> Result:
        return self.analyse(parameters_order(self.bank.domain(domain), **options), out)

    def show(self, result: Result) -> None:
        self.facts(result, "run")
        self.show_estimates(result)
