import sys
from argparse import ArgumentParser
from getpass import getpass

from django.utils.translation import gettext as _

from itembank.accounts.actors import OPERATOR
from itembank.accounts.users import create_user
from itembank.commands.base import ProductCommand, Result
from itembank.errors import Refusal


class Command(ProductCommand):
    help = "Create an account. The password is asked for, or read from standard input."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", metavar="NAME")
        parser.add_argument("--admin", action="store_true", help="of the whole installation")

    def run(self, username: str, admin: bool) -> Result:
        if not sys.stdin.isatty():
            password = sys.stdin.readline().rstrip("\r\n")
        elif (password := getpass(_("Password: "))) != getpass(_("Password again: ")):
            raise Refusal(_("The two passwords differ."))
        user = create_user(OPERATOR, username, password, administrator=admin)
        return {"username": user.username, "admin": user.is_superuser}
