from argparse import ArgumentParser

from django.conf import settings
from django.db import connection
from django.utils.translation import gettext as _

from itembank.commands.base import ProductCommand, Result
from itembank.errors import Refusal


class Command(ProductCommand):
    help = "Run jobs from the broker that ITEMBANK_BROKER_URL names."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--concurrency", type=int, default=2, help="jobs at a time")
        parser.add_argument(
            "--beat", action="store_true", help="also keep the schedule; once in all"
        )

    def run(self, concurrency: int, beat: bool) -> Result:
        from itembank.celery import app

        if settings.EMBEDDED:
            raise Refusal(_("Set ITEMBANK_BROKER_URL. Without it, `itembank serve` runs the jobs."))
        connection.close()
        schedule = ["--beat", f"--schedule={settings.HOME / 'beat-schedule'}"] if beat else []
        app.worker_main(["worker", f"--concurrency={concurrency}", "--without-mingle", *schedule])
        return {}
