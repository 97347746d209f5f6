from argparse import ArgumentParser
from pathlib import Path

from django.utils.translation import gettext as _

from itembank.accounts.actors import OPERATOR
from itembank.backups.backing_up import back_up
from itembank.commands.base import ProductCommand, Result
from itembank.errors import Refusal, some


class Command(ProductCommand):
    help = "Write all banks, accounts and files to one archive. The server may be running."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)

    def run(self, file: Path) -> Result:
        result = back_up(OPERATOR, file)
        if result["damaged"]:
            message = _(
                "{file} was written, but these stored files are missing or altered: {names}. "
                "Keep your older backups, and run `itembank verify`."
            )
            raise Refusal(message.format(file=file, names=some(result["damaged"])), **result)
        return result

    def show(self, result: Result) -> None:
        self.facts(result, "file", "created_at", "rows", "files")
