from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from itembank.accounts.actors import OPERATOR
from itembank.commands.base import BankCommand, Result, write_files
from itembank.errors import Refusal
from itembank.pools.designs import find_design
from itembank.pools.printing import printed_files


class Command(BankCommand):
    help = "Write booklets to print, their answer key and the data-entry sheet."

    def arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("design", metavar="NAME", help="a pilot or assembled forms")
        add("--out", metavar="DIR", type=Path, required=True)
        add("--first", type=int, default=1, metavar="N", help="the first booklet")
        add("--last", type=int, metavar="N", help="the last booklet")
        add("--copies", type=int, default=1, metavar="N", help="of each booklet, in the sheet")

    def run(self, design: str, out: Path, **options: Any) -> Result:
        if (sheet := out / "answers.xlsx").exists():
            message = _("{sheet} may hold typed answers. Move it, or choose another folder.")
            raise Refusal(message.format(sheet=sheet))
        files = printed_files(OPERATOR, find_design(self.bank, design), **options)
        return {"files": write_files(out, files)}
