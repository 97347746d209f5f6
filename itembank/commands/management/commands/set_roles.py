from argparse import ArgumentParser

from itembank.accounts.actors import OPERATOR
from itembank.accounts.users import find_user
from itembank.banks.administration import set_roles
from itembank.banks.models import Role
from itembank.commands.base import BankCommand, Result


class Command(BankCommand):
    help = "Replace a person's roles in a bank. With none, the person leaves it."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", metavar="NAME")
        parser.add_argument(
            "roles", metavar="ROLE", nargs="*", type=Role, help=", ".join(Role.values)
        )

    def run(self, username: str, roles: list[Role]) -> Result:
        set_roles(OPERATOR, self.bank, find_user(username, active_only=False), roles)
        return {"username": username, "roles": roles}
