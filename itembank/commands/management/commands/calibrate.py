from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from itembank.analyses.orders import calibration_order
from itembank.commands.analyses import AnalysisCommand
from itembank.commands.base import Result
from itembank.imports.orders import pairs
from itembank.parameters.models import ModelName


class Command(AnalysisCommand):
    help = "Estimate item parameters, anchored to the domain's scale if it has one."

    def arguments(self, parser: ArgumentParser) -> None:
        self.data_arguments(parser)
        add = parser.add_argument
        add(
            "--model",
            choices=ModelName.values,
            type=str.lower,
            help="by default the domain's, or rasch",
        )
        add("--free", action="store_true", help="fix no item")
        add("--reestimate", metavar="ID", action="append", default=[], help="do not fix this item")
        add(
            "--since",
            metavar="ID=YYYY-MM",
            action="append",
            default=[],
            help="re-estimate this item from that month's answers and later ones",
        )
        add("--no-priors", dest="priors", action="store_false")
        add("--by", metavar="COLUMN", default="", help="a population for each of its values")
        self.link_arguments(parser, "")
        add("--form", action="store_true", help="link the paper form in --batch, stepwise")
        add("--adopt", action="store_true", help="adopt the estimates that are firm")
        self.out_argument(parser)

    def run(self, domain: str, since: list[str], out: Path | None, **options: Any) -> Result:
        order = calibration_order(self.bank.domain(domain), since=pairs(since), **options)
        return self.analyse(order, out)

    def show(self, result: Result) -> None:
        self.facts(result, "run", "basis", "converged", "persons", "deviance")
        self.facts(result, "mean", "variance", "eap_reliability")
        for group in result["populations"]:
            if group["weak_link"]:
                message = _("Weak link: {group} hangs on only {shared_items} common items.")
                self.say(message.format(**group))
        self.show_estimates(result)
