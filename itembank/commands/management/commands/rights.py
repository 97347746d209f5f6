from django.utils.translation import gettext as _

from itembank.api.shapes.rights import ConcernShape
from itembank.commands.base import BankCommand, Result
from itembank.items.rights.usability import concerns_of, in_doubt


class Command(BankCommand):
    help = "List the rights of items and pictures that are unclear, expired or ending soon."

    def run(self) -> Result:
        concerns = concerns_of(self.bank, in_doubt(self.bank))
        return {"concerns": ConcernShape(concerns, many=True).data}

    def show(self, result: Result) -> None:
        self.table(result["concerns"], "item", "code", "reason")
        if not result["concerns"]:
            self.say(_("All rights are in order."))
