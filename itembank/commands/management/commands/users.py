from itembank.accounts.actors import OPERATOR
from itembank.accounts.users import all_users
from itembank.api.shapes.accounts import AccountShape
from itembank.commands.base import ProductCommand, Result


class Command(ProductCommand):
    help = "List the accounts and their roles."

    def run(self) -> Result:
        return {"users": AccountShape(all_users(OPERATOR), many=True).data}

    def show(self, result: Result) -> None:
        self.table(result["users"], "username", "admin", "active", "second_factor", "roles")
