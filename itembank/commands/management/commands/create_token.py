from argparse import ArgumentParser

from itembank.accounts.actors import OPERATOR
from itembank.accounts.tokens import create_token
from itembank.accounts.users import find_user
from itembank.commands.base import ProductCommand, Result


class Command(ProductCommand):
    help = "Create an API token for an account."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", metavar="NAME")
        parser.add_argument("--name", default="script", help="what the token is for")
        parser.add_argument("--days", type=int, default=365, help="until it expires")

    def run(self, username: str, name: str, days: int) -> Result:
        return {"token": create_token(OPERATOR, find_user(username), name, days)}
