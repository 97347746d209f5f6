from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.files import File

from itembank.accounts.actors import OPERATOR
from itembank.analyses.models import WITH_ESTIMATES
from itembank.analyses.orders import scores_order
from itembank.analyses.runs import find_run
from itembank.commands.analyses import AnalysisCommand, out_path
from itembank.commands.base import Result, file_argument
from itembank.responses.lookup import choose_batches


class Command(AnalysisCommand):
    help = "Write a CSV file with each person's scores."

    def arguments(self, parser: ArgumentParser) -> None:
        self.data_arguments(parser)
        add = parser.add_argument
        add("--run", dest="number", metavar="RUN", type=int, help="use its estimates")
        add(
            "--expected-on",
            metavar="NAME",
            action="append",
            default=[],
            help="an item or subdomain for the expected points; by default the pool",
        )
        add("--ids", metavar="FILE", type=file_argument, help="a table with the persons' IDs")
        add("--out", metavar="FILE", type=out_path, required=True)

    def run(
        self, domain: str, number: int | None, ids: File | None, out: Path, **options: Any
    ) -> Result:
        from itembank.analyses.score_files import download_scores, require_any_in
        from itembank.loop.scores import read_ids

        calibration = None if number is None else find_run(self.bank, number, *WITH_ESTIMATES)
        chosen = self.bank.domain(domain)
        order = scores_order(chosen, run=calibration, **options)
        if identifiers := read_ids(ids):
            require_any_in(choose_batches(chosen, order.arguments["batches"]), identifiers)
        result = self.analyse(order)
        _name, data = download_scores(OPERATOR, find_run(self.bank, result["run"]), identifiers)
        out.touch(0o600)
        out.write_bytes(data)
        return result | {"file": str(out)}

    def show(self, result: Result) -> None:
        left_out = {"items_left_out": [row["id"] for row in result["items_left_out"]] or "–"}
        self.facts(result | left_out, "run", "persons", "mean", "sd", "items_left_out", "file")
