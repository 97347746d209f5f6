from argparse import ArgumentParser

from itembank.accounts.actors import OPERATOR
from itembank.commands.base import BankCommand, Result
from itembank.responses.lookup import find_batch


class Command(BankCommand):
    help = "Erase a batch's pseudonyms, covariates and scores for good. Its answers stay."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--batch", metavar="NAME", required=True)

    def run(self, batch: str) -> Result:
        from itembank.loop.erasure import erase_persons

        return erase_persons(OPERATOR, find_batch(self.bank, batch))
