from argparse import ArgumentParser

from itembank.accounts.actors import OPERATOR
from itembank.commands.base import BankCommand, Result
from itembank.reviews.tasks import close_task, find_task


class Command(BankCommand):
    help = "Close a task, and record what you found."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("task", metavar="TASK", type=int, help="its id in `itembank tasks`")
        parser.add_argument("--verdict", required=True)

    def run(self, task: int, verdict: str) -> Result:
        found = find_task(self.bank, task)
        close_task(OPERATOR, found, verdict)
        return {"closed": task, "item": str(found.version)}
