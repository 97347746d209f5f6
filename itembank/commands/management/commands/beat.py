from django.conf import settings

from itembank.commands.base import Result
from itembank.commands.management.commands.worker import BrokerCommand


class Command(BrokerCommand):
    help = "Keep the schedule: maintenance, lost jobs and leftover files. Run exactly one."

    def run(self) -> Result:
        return self.become("beat", f"--schedule={settings.HOME / 'beat-schedule'}")
