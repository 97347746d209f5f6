from argparse import ArgumentParser
from pathlib import Path

from itembank.analyses.orders import classical_order
from itembank.commands.analyses import AnalysisCommand
from itembank.commands.base import Result
from itembank.responses.lookup import find_batch


class Command(AnalysisCommand):
    help = "Make the classical item analysis of a batch."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--batch", metavar="NAME", required=True)
        parser.add_argument("--domain", metavar="D", help="count only its items")
        self.out_argument(parser)

    def run(self, batch: str, domain: str | None, out: Path | None) -> Result:
        chosen = self.bank.domain(domain) if domain else None
        return self.analyse(classical_order(find_batch(self.bank, batch), chosen), out)

    def show(self, result: Result) -> None:
        undefined = {name: f"N/A ({why})" for name, why in result["undefined"].items()}
        self.facts(result | undefined, "run", "persons", "booklets", "mean", "sd", "alpha")
        figures = ("n", "p", "corrected_item_total", "discrimination_index")
        self.table(result["items"], "id", "source_id", *figures, "flags", "proposed_key")
