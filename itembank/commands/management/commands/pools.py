from argparse import ArgumentParser

from itembank.accounts.actors import OPERATOR
from itembank.api.shapes.pools import PoolShape
from itembank.commands.base import BankCommand, Result
from itembank.pools.saved import delete_pool, find_pool


class Command(BankCommand):
    help = "List the saved pools."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--delete", metavar="NAME", help="delete this one; its releases stay")

    def run(self, delete: str | None) -> Result:
        if delete:
            delete_pool(OPERATOR, find_pool(self.bank, delete))
        return {"pools": PoolShape(self.bank.pools.select_related("domain"), many=True).data}

    def show(self, result: Result) -> None:
        rows = [pool | {"picked": len(pool["items"]) or None} for pool in result["pools"]]
        self.table(rows, "name", "domain", "purpose", "query", "picked")
