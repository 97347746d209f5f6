from argparse import ArgumentParser

from itembank.api.shapes.simulations import describe, summarise
from itembank.commands.base import BankCommand, Result
from itembank.simulations.orders import find_simulation, listed_simulations


class Command(BankCommand):
    help = "List the simulations, or set the numbered ones beside each other."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("numbers", metavar="NUMBER", type=int, nargs="*")

    def run(self, numbers: list[int]) -> Result:
        chosen = [describe(find_simulation(self.bank, number)) for number in numbers]
        return {"simulations": chosen or list(map(summarise, listed_simulations(self.bank)))}

    def show(self, result: Result) -> None:
        figures = ("pool_size", "reliability", "mean_se", "mean_length", "max_exposure", "unused")
        self.table(result["simulations"], "id", "title", *figures, "overlap")
