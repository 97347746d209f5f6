from argparse import ArgumentParser
from pathlib import Path

from exports.catalogue import FORMATS
from exports.exporting import export_release
from itembank.accounts.actors import OPERATOR
from itembank.commands.base import BankCommand, Result, write_files
from itembank.commands.pools import reasons
from itembank.pools.releases import find_release


class Command(BankCommand):
    help = "Write a release in the format of a test player or another tool."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--release", metavar="NAME", required=True)
        parser.add_argument("--format", choices=list(FORMATS), required=True)
        parser.add_argument("--out", metavar="DIR", type=Path, required=True)

    def run(self, release: str, format: str, out: Path) -> Result:
        export = export_release(OPERATOR, find_release(self.bank, release), format)
        return {"files": write_files(out, export.files), "left_out": export.left_out}

    def show(self, result: Result) -> None:
        self.facts(result, "files")
        self.table(reasons(result["left_out"]), "left_out", "reason", "ids")
