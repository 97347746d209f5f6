from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from itembank.analyses.orders import dif_order
from itembank.commands.analyses import AnalysisCommand
from itembank.commands.base import Result


class Command(AnalysisCommand):
    help = "Look for items that are harder for one group at equal ability."

    def arguments(self, parser: ArgumentParser) -> None:
        self.data_arguments(parser)
        add = parser.add_argument
        add("--by", metavar="COLUMN", required=True, help="a covariate, or batch")
        add("--reference", metavar="GROUP", default="", help="by default the first in the alphabet")
        add("--covariate", dest="covariates", metavar="COLUMN", action="append", default=[])
        add("--model", choices=["rasch", "2pl"], default="rasch")
        self.out_argument(parser)

    def run(self, domain: str, out: Path | None, **options: Any) -> Result:
        return self.analyse(dif_order(self.bank.domain(domain), **options), out)

    def show(self, result: Result) -> None:
        self.facts(result, "run", "converged", "groups", "persons", "persons_left_out")
        rows = [(row["mantel_haenszel"] or {}) | row for row in result["items"]]
        figures = ("n", "focal", "difference", "se", "p", "ets_class")
        self.table(rows, "id", "source_id", *figures, "flags")
