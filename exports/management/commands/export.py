from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path

from django.utils.translation import gettext as _

from exports.catalogue import FORMATS
from exports.exporting import export_release
from itembank.accounts.actors import OPERATOR
from itembank.commands.base import BankCommand, Result, write_files
from itembank.commands.pools import reasons
from itembank.errors import Refusal, some
from itembank.pools.releases import find_release


class Command(BankCommand):
    help = "Write a release in the format of a test player or another tool."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--release", metavar="NAME", required=True)
        parser.add_argument("--format", choices=list(FORMATS), required=True)
        parser.add_argument("--out", metavar="DIR", type=Path, required=True)

    def run(self, release: str, format: str, out: Path) -> Result:
        export = export_release(OPERATOR, find_release(self.bank, release), format)
        if len(export.files) > 1:  # a single file bears the release's name
            _check_folder(out, export.files)
        return {"files": write_files(out, export.files), "left_out": export.left_out}

    def show(self, result: Result) -> None:
        self.say("\n".join(result["files"]))
        self.table(reasons(result["left_out"]), "left_out", "reason", "ids")


def _check_folder(folder: Path, names: Iterable[str]) -> None:
    """Names such as items.csv are common, so only an earlier export is written over."""
    readme = folder / "README.txt"
    if readme.is_file() and b"exported from itembank" in readme.read_bytes():
        (folder / "exposure.csv").unlink(missing_ok=True)  # it would pass for this release's
    elif taken := [name for name in names if (folder / name).exists()]:
        message = _("{folder} has files of its own named {names}. Choose another folder.")
        raise Refusal(message.format(folder=folder, names=some(taken)))
