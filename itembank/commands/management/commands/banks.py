from itembank.api.shapes.banks import BankShape
from itembank.banks.models import Bank
from itembank.commands.base import ProductCommand, Result


class Command(ProductCommand):
    help = "List the banks."

    def run(self) -> Result:
        return {
            "banks": BankShape(
                Bank.objects.prefetch_related("domains__subdomains", "domains__demands"), many=True
            ).data
        }

    def show(self, result: Result) -> None:
        self.table(result["banks"], "bank", "name", "id_pattern")
