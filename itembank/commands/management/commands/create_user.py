from argparse import ArgumentParser

from itembank.accounts.actors import OPERATOR
from itembank.accounts.users import create_user
from itembank.commands.base import ProductCommand, Result
from itembank.commands.passwords import ask_password


class Command(ProductCommand):
    help = "Create an account. The password is asked for, or read from standard input."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", metavar="NAME")
        parser.add_argument("--admin", action="store_true", help="of the whole installation")

    def run(self, username: str, admin: bool) -> Result:
        user = create_user(OPERATOR, username, ask_password(), administrator=admin)
        return {"username": user.username, "admin": user.is_superuser}
