from argparse import ArgumentParser

from itembank.accounts.actors import OPERATOR
from itembank.api.shapes.pools import DeliveryTokenShape
from itembank.commands.base import BankCommand, Result
from itembank.pools.delivery import create_delivery_token, revoke_delivery_token
from itembank.pools.releases import find_release


class Command(BankCommand):
    help = "Make a token that downloads one release and can do nothing else."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--release", metavar="NAME", required=True)
        parser.add_argument("--name", default="delivery", help="of the delivery system")
        parser.add_argument("--days", type=int, default=365, help="until it expires")
        instead = parser.add_mutually_exclusive_group()
        instead.add_argument(
            "--list", dest="listing", action="store_true", help="list them instead"
        )
        instead.add_argument("--revoke", metavar="ID", type=int, help="revoke one instead")

    def run(self, release: str, name: str, days: int, listing: bool, revoke: int | None) -> Result:
        found, made = find_release(self.bank, release), {}
        if revoke is not None:
            revoke_delivery_token(OPERATOR, found, revoke)
        elif not listing:
            made["token"] = create_delivery_token(OPERATOR, found, name, days)[1]
        return {**made, "tokens": DeliveryTokenShape(found.tokens.all(), many=True).data}

    def show(self, result: Result) -> None:
        self.facts(result, *result.keys() - {"tokens"})
        self.table(result["tokens"], "id", "name", "expires_at")
