"""What the commands that analyse answers share."""

from argparse import ArgumentParser

from django.utils.translation import gettext as _

from itembank.analyses.orders import AnchorRule, LinkMethod
from itembank.analyses.runs import find_run
from itembank.api.shapes.analyses import describe_run
from itembank.commands.base import BankCommand, Result
from itembank.jobs.queue import Order


class AnalysisCommand(BankCommand):
    def data_arguments(self, parser: ArgumentParser, required: bool = True) -> None:
        parser.add_argument("--domain", metavar="D", required=required)
        parser.add_argument(
            "--batch",
            dest="batches",
            metavar="NAME",
            action="append",
            default=[],
            help="by default all",
        )

    def link_arguments(self, parser: ArgumentParser, default: str) -> None:
        parser.add_argument(
            "--link",
            choices=LinkMethod.values,
            default=default,
            type=lambda text: text.replace("-", "_"),
            help="how free estimates are brought onto the scale",
        )
        parser.add_argument(
            "--anchor-rule",
            choices=AnchorRule.values,
            default=AnchorRule.BOTH_ERRORS.value,
            help="how a link drops common items that differ from the bank",
        )

    def analyse(self, order: Order) -> Result:
        result = self.run_job(order)
        return describe_run(find_run(self.bank, result["run"])) | result

    def show_estimates(self, result: Result) -> None:
        columns = ("id", "source_id", "n", "a", "b", "se_b", "c", "steps", "infit", "role", "flags")
        rows = [row | {"role": _("anchor") if row["anchor"] else ""} for row in result["items"]]
        self.table(rows, *columns)
        if link := result["link"]:
            rounds = [
                each | {"round": number, "dropped": [row["id"] for row in each["dropped"]]}
                for number, each in enumerate(link["rounds"], 1)
            ]
            self.table(rounds, "round", "anchors", "slope", "intercept", "error", "dropped")
        if "adopted" in result:
            self.show_adoption(result)

    def show_adoption(self, result: Result) -> None:
        counts = {key: len(result[key]) for key in ("adopted", "not_adopted")}
        self.facts(counts, *counts)
        self.table(result["not_adopted"], "id", "source_id", "reason")
