from argparse import ArgumentParser

from itembank.accounts.actors import OPERATOR
from itembank.accounts.recovery import reset_password
from itembank.accounts.users import find_user
from itembank.commands.base import ProductCommand, Result
from itembank.commands.passwords import ask_password


class Command(ProductCommand):
    help = "Give an account a new password, and end its sessions, tokens and link to the provider."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", metavar="NAME")

    def run(self, username: str) -> Result:
        reset_password(OPERATOR, find_user(username), ask_password())
        return {"username": username, "password": "reset"}
