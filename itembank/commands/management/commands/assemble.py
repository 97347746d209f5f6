from argparse import ArgumentParser
from typing import Any

from itembank.commands.base import Result
from itembank.commands.pools import DesignCommand, add_blueprint, add_source, take_blueprint
from itembank.pools.designs import forms_order


class Command(DesignCommand):
    help = "Assemble a fixed form, or several parallel ones."

    def arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--name", required=True)
        add_source(parser)
        add("--length", type=int, help="by default the pool's, or 30")
        add("--forms", type=int, help="how many; by default 1")
        add_blueprint(parser)
        add("--theta", type=float, nargs="+", help="where to measure; by default mean and ± 1 SD")
        add("--information", type=float, nargs="+", help="at least, at each θ")
        add("--minutes", type=float, help="at most, by the items' expected times")
        add("--max-uses", type=int, metavar="N", help="forms that an item may be in; by default 1")
        add("--uncalibrated", type=int, metavar="N", help="items to pilot in each form")
        add("--search-seconds", type=float, metavar="S", help="by default 20")

    def run(self, **options: Any) -> Result:
        blueprint = take_blueprint(options)
        return self.design(forms_order(self.bank, blueprint=blueprint, **options))

    def show(self, result: Result) -> None:
        self.summary(result)
        self.facts(result["report"], "theta")
        rows = [{"form": n, **form} for n, form in enumerate(result["report"]["forms"], 1)]
        self.table(rows, "form", "calibrated", "mean_b", "minutes", "information")
