"""What the commands that analyse answers share."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

from django.utils.translation import gettext as _

from itembank.accounts.actors import OPERATOR
from itembank.analyses.descriptions import describe_run
from itembank.analyses.models import Basis
from itembank.analyses.orders import AnchorRule, LinkMethod
from itembank.analyses.runs import find_run
from itembank.analyses.tables import FORMATS, download_table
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

    def out_argument(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--out", metavar="FILE", type=_table_path, help="also write a .csv or .xlsx file"
        )

    def analyse(self, order: Order, out: Path | None = None) -> Result:
        result = self.run_job(order)
        return self.describe(result["run"], out) | result

    def describe(self, number: int, out: Path | None) -> Result:
        run = find_run(self.bank, number)
        if out:
            out.write_bytes(download_table(OPERATOR, run, out.suffix[1:].lower())[1])
        return describe_run(run)

    def show_models(self, result: Result) -> None:
        columns = ("run", "model", "deviance", "parameters", "aic", "bic", "caic", "aicc")
        self.table(result["models"], *columns, "against", "chi_square", "df", "p")
        self.facts(result, "best")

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
        elif result["estimated"] and result["basis"] != Basis.FREE:
            message = _("Nothing counts until you adopt it: itembank adopt {bank} {run}")
            self.say(message.format(bank=self.bank.slug, run=result["run"]))

    def show_adoption(self, result: Result) -> None:
        counts = {key: len(result[key]) for key in ("adopted", "not_adopted")}
        self.facts(counts, *counts)
        self.table(result["not_adopted"], "id", "source_id", "reason")


def out_path(text: str) -> Path:
    """Checked before the work starts, so that a refusal leaves no run behind."""
    path = Path(text)
    if path.is_dir() or not path.parent.is_dir():
        raise ArgumentTypeError(_("{path} is no file in an existing folder").format(path=text))
    return path


def _table_path(text: str) -> Path:
    if Path(text).suffix[1:].lower() not in FORMATS:
        raise ArgumentTypeError(_("{path} must end in .csv or .xlsx").format(path=text))
    return out_path(text)
