from argparse import ArgumentParser
from pathlib import Path

from itembank.commands.base import BankCommand, Result, write_new
from itembank.imports.examples import EXAMPLES, example


class Command(BankCommand):
    help = "Write the PowerPoint template or an example table into the current folder."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", choices=EXAMPLES)

    def run(self, name: str) -> Result:
        write_new(Path(name), example(self.bank, name))
        return {"file": name}
