"""What every command shares: the data folder, --json, refusals and the progress bar."""

import json
import os
import shutil
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.management import BaseCommand, CommandError
from django.db import OperationalError
from django.utils.translation import gettext as _

from itembank.accounts.actors import OPERATOR
from itembank.backups.upgrading import upgrade
from itembank.banks.models import Bank
from itembank.banks.permissions import open_bank
from itembank.commands.tables import as_table, cell
from itembank.errors import Refusal
from itembank.failures import as_refusal
from itembank.items.markup import printable
from itembank.jobs.models import Job
from itembank.jobs.queue import Order, submit, too_large
from itembank.jobs.work import finish_here

Result = dict[str, Any]


class Error(CommandError):
    """Django prints the class's name before the message."""


class ProductCommand(BaseCommand):
    """`run` gets the command's own options and returns its JSON. `show` prints that for people."""

    requires_system_checks = ()  # they would load every view
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback"),
        *("--no-color", "--force-color"),
    }

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.prog = parser.prog.replace("_", "-")
        parser.add_argument("--json", action="store_true", help="print one JSON object")
        self._shared = {action.dest for action in parser._actions} | {
            "stdout",
            "stderr",
            "skip_checks",
        }
        self.arguments(parser)

    def arguments(self, parser: ArgumentParser) -> None:
        """Adds the command's own."""

    def prepare(self, options: dict[str, Any]) -> None:
        upgrade()

    def run(self, *args: Any, **options: Any) -> Result:
        raise NotImplementedError

    def show(self, result: Result) -> None:
        self.facts(result, *result)

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            self.prepare(options)
            result = self.run(**{k: v for k, v in options.items() if k not in self._shared})
        except Refusal as refusal:
            if options["json"] and refusal.details:
                self._print(json.dumps(refusal.details))
            raise Error(printable(str(refusal))) from refusal
        except Exception as error:
            # The operator may read the cause, unlike the users of pages.
            if explained := as_refusal(error):
                raise Error(f"{explained} {error}") from error
            if isinstance(error, OSError | OperationalError):
                raise Error(error) from error
            raise
        if options["json"]:
            self._print(json.dumps(result, allow_nan=False))
        else:
            self.show(result)

    def say(self, text: str) -> None:
        self._print(printable(text))

    def _print(self, text: str) -> None:
        try:
            self.stdout.write(text)
            self.stdout.flush()
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.stdout.fileno())

    def facts(self, result: Result, *keys: str) -> None:
        for key in keys:
            self.say(f"{key.replace('_', ' ')}: {cell(result[key])}")

    def table(self, rows: Sequence[Result], *columns: str) -> None:
        room = shutil.get_terminal_size().columns if self.stdout.isatty() else None
        if text := as_table(rows, columns, room):
            self.say(text)


class BankCommand(ProductCommand):
    """Its first argument names a bank, which `run` finds as `self.bank`."""

    bank: Bank

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("bank", metavar="BANK")
        super().add_arguments(parser)

    def prepare(self, options: dict[str, Any]) -> None:
        super().prepare(options)
        self.bank = open_bank(OPERATOR, options["bank"])

    def run_job(self, order: Order) -> Result:
        return self.finish(submit(OPERATOR, self.bank, order, foreground=True))

    def finish(self, job: Job) -> Result:
        from tqdm import tqdm

        layout = "{desc} {percentage:3.0f}% {bar}"
        with tqdm(total=1, bar_format=layout, leave=False, disable=None) as bar:

            def watch(progress: float, step: str) -> None:
                bar.n, bar.desc = progress, step or bar.desc
                bar.refresh()

            return finish_here(job, watch)


def file_argument(text: str) -> File:
    try:
        path = Path(text)
        if (size := path.stat().st_size) > settings.MAX_UPLOAD_BYTES:
            raise ArgumentTypeError(f"{text}: {too_large()}")
        # A job reads its own copy. Small files may be pipes, or too many to hold open.
        if size > settings.FILE_UPLOAD_MAX_MEMORY_SIZE:
            return File(path.open("rb"), name=text)
        return ContentFile(path.read_bytes(), name=text)
    except OSError as error:
        raise ArgumentTypeError(f"{text}: {error.strerror}") from error


def write_new(path: Path, data: bytes) -> None:
    """A file of that name may hold someone's work, so it is never replaced."""
    with path.open("xb") as file:
        file.write(data)


def write_files(folder: Path, files: dict[str, bytes]) -> list[str]:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return [str(folder / name) for name in files]


def day_argument(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError as error:
        raise ArgumentTypeError(
            _("“{text}” is not a day such as 2027-01-31").format(text=text)
        ) from error
