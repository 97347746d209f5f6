from argparse import ArgumentParser
from collections import Counter
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from itembank.commands.base import BankCommand, Result, day_argument, file_argument
from itembank.imports.orders import pairs, responses_order
from itembank.reviews.tasks import pending_tasks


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
        order = responses_order(missing_codes=codes, columns=pairs(columns), **options)
        started = timezone.now()
        result = self.run_job(order)
        following = self.bank.jobs.filter(pk__in=result["next_jobs"]).order_by("pk")
        opened = pending_tasks(self.bank).filter(opened_at__gte=started)
        return result | {
            "followed_by": list(following.values("title", "state", "error")),
            "new_tasks": dict(Counter(opened.values_list("kind", flat=True)).most_common()),
        }

    def show(self, result: Result) -> None:
        self.facts(result, "batch", "persons", "responses")
        if not result["new"]:
            self.say(_("The bank had these answers already. Nothing was added."))
        for note in result["notes"]:
            self.say(note)
        self.table(result["followed_by"], "title", "state", "error")
        if result["new_tasks"]:
            self.facts(result, "new_tasks")
            self.say(_("To see them: itembank tasks {bank}").format(bank=self.bank.slug))
