from argparse import ArgumentParser

from django.core.files import File

from itembank.accounts.actors import OPERATOR
from itembank.api.shapes.banks import BankShape
from itembank.banks.frameworks import as_toml, framework_of, read_framework
from itembank.commands.base import BankCommand, Result, file_argument
from itembank.loop.framework import extend_framework


class Command(BankCommand):
    help = "Print a bank's framework as TOML, or add to it from such a file."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--add",
            metavar="FILE",
            type=file_argument,
            help="adds the domains, subdomains and demands that the bank lacks, and removes none",
        )

    def run(self, add: File | None) -> Result:
        if add:
            extend_framework(OPERATOR, self.bank, read_framework(add))
        return BankShape(self.bank).data

    def show(self, result: Result) -> None:
        self.say(as_toml(framework_of(self.bank)))
