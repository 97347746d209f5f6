from argparse import ArgumentParser
from typing import Any

from itembank.analyses.orders import dimensions_order
from itembank.commands.analyses import AnalysisCommand
from itembank.commands.base import Result


class Command(AnalysisCommand):
    help = "Check whether a domain's subdomains, or the bank's domains, measure one thing."

    def arguments(self, parser: ArgumentParser) -> None:
        self.data_arguments(parser, required=False)
        parser.add_argument(
            "--only", metavar="NAME", action="append", default=[], help="a dimension to take"
        )

    def run(self, domain: str | None, **options: Any) -> Result:
        return self.analyse(
            dimensions_order(self.bank.domain(domain) if domain else None, **options)
        )

    def show(self, result: Result) -> None:
        self.facts(result, "run", "converged", "persons")
        columns = ("name", "items", "variance", "eap_reliability", "correlations")
        self.table(result["dimensions"], *columns)
        self.show_models(result)
