from argparse import ArgumentParser

from itembank.accounts.actors import OPERATOR
from itembank.accounts.recovery import reset_second_factor
from itembank.accounts.users import find_user
from itembank.commands.base import ProductCommand, Result


class Command(ProductCommand):
    help = "Turn off two-factor sign-in for someone who lost their phone and recovery codes."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", metavar="NAME")

    def run(self, username: str) -> Result:
        reset_second_factor(OPERATOR, find_user(username))
        return {"username": username, "second_factor": "off"}
