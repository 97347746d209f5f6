from itembank.api.shapes.items import TaskShape
from itembank.commands.base import BankCommand, Result
from itembank.reviews.tasks import pending_tasks


class Command(BankCommand):
    help = "List the open tasks that flags and alarms have raised."

    def run(self) -> Result:
        return {"tasks": TaskShape(pending_tasks(self.bank), many=True).data}

    def show(self, result: Result) -> None:
        self.table(result["tasks"], "id", "item", "kind", "reason")
