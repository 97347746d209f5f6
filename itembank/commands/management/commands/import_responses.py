from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from itembank.commands.base import BankCommand, Result, day_argument, file_argument
from itembank.imports.orders import pairs, responses_order


class Command(BankCommand):
    help = "Import a file of responses as a batch."

    def arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", metavar="FILE", type=file_argument)
        add("--name", help="of the batch; by default the file's")
        add("--date", metavar="DAY", type=day_argument, help="of undated answers; by default today")
        add("--release", metavar="NAME", help="settles which version a source ID names")
        add("--timed-paper", action="store_true", help="omissions at the end are not reached")
        add("--values", choices=["scores", "options"], help="what digits mean")
        add("--lowest-score", type=int, metavar="N", help="the code of no points, if not 0")
        add(
            "--missing",
            metavar="CODE=MEANING",
            action="append",
            default=[],
            help="omitted, not_reached or not_presented",
        )
        add("--column", dest="columns", metavar="HEADER=NAME", action="append", default=[])
        add("--day-first", action="store_true", default=None, help="01/02/2027 is in February")
        add("--month-first", dest="day_first", action="store_false", default=None)
        add("--sheet", help="of a workbook with several")

    def run(self, missing: list[str], columns: list[str], **options: Any) -> Result:
        codes = {code: meaning.replace(" ", "_") for code, meaning in pairs(missing).items()}
        return self.run_job(responses_order(missing_codes=codes, columns=pairs(columns), **options))

    def show(self, result: Result) -> None:
        self.facts(result, "batch", "persons", "responses")
        if not result["new"]:
            self.say(_("The bank had these answers already. Nothing was added."))
        for note in result["notes"]:
            self.say(note)
