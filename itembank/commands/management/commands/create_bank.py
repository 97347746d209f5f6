from argparse import ArgumentParser, RawDescriptionHelpFormatter

from django.core.files import File

from itembank.accounts.actors import OPERATOR
from itembank.api.shapes.banks import BankShape
from itembank.banks.administration import create_bank
from itembank.banks.frameworks import EXAMPLE, as_toml, read_framework
from itembank.commands.base import ProductCommand, Result, file_argument


class Command(ProductCommand):
    help = "Create a bank."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.formatter_class = RawDescriptionHelpFormatter
        parser.epilog = f"A framework has a block like this for each domain:\n\n{as_toml(EXAMPLE)}"
        parser.add_argument("slug", metavar="BANK", help="letters, digits, - and _")
        parser.add_argument(
            "--framework",
            metavar="FILE",
            type=file_argument,
            help="in TOML; without one the bank has Mathematics, Reading and Science",
        )
        parser.add_argument("--name", default="", help="the name that pages show")

    def run(self, slug: str, name: str, framework: File | None) -> Result:
        return BankShape(create_bank(OPERATOR, slug, name, read_framework(framework))).data

    def show(self, result: Result) -> None:
        self.facts(result, "bank", "id_pattern")
        self.table(result["domains"], "code", "name", "subdomains", "demands")
