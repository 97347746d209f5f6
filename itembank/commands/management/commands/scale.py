from argparse import ArgumentParser

from itembank.accounts.actors import OPERATOR
from itembank.analyses.orders import scale_of
from itembank.api.shapes.analyses import ScaleShape
from itembank.commands.base import BankCommand, Result
from itembank.parameters.history import update_scale


class Command(BankCommand):
    help = "Show a domain's scale, or set the mean and SD of its reported scores."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--domain", metavar="D", required=True)
        parser.add_argument("--mean", dest="reporting_mean", metavar="M", type=float)
        parser.add_argument("--sd", dest="reporting_sd", metavar="S", type=float)

    def run(self, domain: str, **reporting: float | None) -> Result:
        scale = scale_of(self.bank.domain(domain))
        if changes := {name: value for name, value in reporting.items() if value is not None}:
            update_scale(OPERATOR, scale, **changes)
        return ScaleShape(scale.state).data
