from argparse import ArgumentParser

from itembank.api.shapes.planning import describe_coverage
from itembank.commands.base import BankCommand, Result


class Command(BankCommand):
    help = "Show a domain's coverage against its targets, its pool health and what to write next."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--domain", metavar="D", required=True)

    def run(self, domain: str) -> Result:
        return describe_coverage(self.bank.domain(domain))

    def show(self, result: Result) -> None:
        self.table(result["subdomains"], "subdomain", "items", "target", "unrated")
        self.say("")
        for check in result["health"]:
            self.say(check["text"])
        self.say("")
        self.table(result["to_write"], "count", "subdomain", "demand", "band")
