from argparse import ArgumentParser

from itembank.accounts.actors import OPERATOR
from itembank.api.shapes.pools import ReleaseShape
from itembank.commands.base import BankCommand, Result
from itembank.pools.models import Kind
from itembank.pools.releases import create_release


class Command(BankCommand):
    help = "Freeze the usable items of a domain as a release."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--domain", metavar="D", required=True)
        parser.add_argument("--name", required=True)
        parser.add_argument("--purpose", default="", help="what the items' rights must cover")
        parser.add_argument("--kind", choices=Kind.values, default=Kind.POOL)

    def run(self, domain: str, name: str, kind: str, purpose: str) -> Result:
        release = create_release(
            OPERATOR, self.bank.domain(domain), name, kind=kind, purpose=purpose
        )
        return ReleaseShape(release).data

    def show(self, result: Result) -> None:
        counts = {key: len(result[key]) for key in ("items", "left_out")}
        self.facts(result | counts, "name", "checksum", "items", "left_out")
        self.table(result["left_out"], "id", "source_id", "reason")
