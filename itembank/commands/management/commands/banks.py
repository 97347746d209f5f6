from itembank.api.shapes.banks import BankShape
from itembank.banks.models import Bank
from itembank.commands.base import ProductCommand, Result


class Command(ProductCommand):
    help = "List the banks."

    def run(self) -> Result:
        return {"banks": BankShape(Bank.objects.all(), many=True).data}

    def show(self, result: Result) -> None:
        self.table(result["banks"], "bank", "name", "id_pattern")
