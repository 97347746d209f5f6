from argparse import ArgumentParser

from itembank.accounts.actors import OPERATOR
from itembank.accounts.recovery import set_active
from itembank.accounts.users import find_user
from itembank.commands.base import ProductCommand, Result


class Command(ProductCommand):
    help = "Shut an account out at once. Its work and history stay."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", metavar="NAME")
        parser.add_argument("--undo", action="store_true", help="let it sign in again")

    def run(self, username: str, undo: bool) -> Result:
        set_active(OPERATOR, find_user(username, active_only=False), undo)
        return {"username": username, "active": undo}
