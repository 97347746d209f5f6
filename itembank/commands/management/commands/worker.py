from argparse import ArgumentParser

from django.conf import settings
from django.db import connection
from django.utils.translation import gettext as _

from itembank.commands.base import ProductCommand, Result
from itembank.errors import Refusal
from itembank.jobs.queue import QUEUES


class BrokerCommand(ProductCommand):
    def become(self, *celery_arguments: str) -> Result:
        from itembank.celery import app

        if settings.EMBEDDED:
            raise Refusal(_("Set ITEMBANK_BROKER_URL. Without it, `itembank serve` runs the jobs."))
        connection.close()
        app.start(list(celery_arguments))
        return {}


class Command(BrokerCommand):
    help = "Run jobs from the broker that ITEMBANK_BROKER_URL names."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", choices=QUEUES, help="take only these jobs")
        parser.add_argument("--concurrency", type=int, default=2, help="jobs at a time")
        parser.add_argument("--beat", action="store_true", help="also do what `beat` does")

    def run(self, queue: str | None, concurrency: int, beat: bool) -> Result:
        return self.become(
            "worker",
            f"--queues={queue or ','.join(QUEUES)}",
            f"--hostname={queue or 'all'}@%h",
            f"--concurrency={concurrency}",
            "--without-mingle",
            "--without-gossip",
            *(["--beat", f"--schedule={settings.HOME / 'beat-schedule'}"] if beat else []),
        )
