from itembank.api.shapes.items import TaskShape
from itembank.commands.base import BankCommand, Result
from itembank.reviews.tasks import most_pressing_first


class Command(BankCommand):
    help = "List the open tasks that flags and alarms have raised."

    def run(self) -> Result:
        return {"tasks": TaskShape(most_pressing_first(self.bank), many=True).data}

    def show(self, result: Result) -> None:
        self.table(result["tasks"], "id", "item", "kind", "reason")
