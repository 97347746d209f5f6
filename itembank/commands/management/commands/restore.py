from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from itembank.backups.restoring import restore
from itembank.commands.base import ProductCommand, Result


class Command(ProductCommand):
    help = "Fill an empty installation from a backup, of either database and any earlier version."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)

    def prepare(self, options: dict[str, Any]) -> None:
        """The backup says how far to migrate."""

    def run(self, file: Path) -> Result:
        return restore(file)
