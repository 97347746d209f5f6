from argparse import ArgumentParser

from itembank.accounts.actors import OPERATOR, Actor
from itembank.accounts.tokens import create_token
from itembank.accounts.users import find_user
from itembank.banks.permissions import Can, open_bank
from itembank.commands.base import ProductCommand, Result


class Command(ProductCommand):
    help = "Create an API token for an account."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", metavar="NAME")
        parser.add_argument("--name", default="script", help="what the token is for")
        parser.add_argument("--days", type=int, default=365, help="until it expires")
        parser.add_argument("--bank", help="the only bank that it opens")
        parser.add_argument("--read-only", action="store_true", help="it can change nothing")

    def run(self, username: str, name: str, days: int, bank: str | None, read_only: bool) -> Result:
        user = find_user(username)
        only = None if bank is None else open_bank(Actor(user), bank, Can.ENTER)
        return {"token": create_token(OPERATOR, user, name, days, bank=only, read_only=read_only)}
