"""What the commands for pools, releases and booklets share."""

from argparse import ArgumentParser
from collections import defaultdict
from typing import Any

from itembank.api.shapes.pools import DesignShape
from itembank.commands.base import BankCommand, Result
from itembank.errors import some
from itembank.imports.orders import pairs
from itembank.jobs.queue import Order
from itembank.pools.designs import find_design
from itembank.pools.models import Kind


def add_source(parser: ArgumentParser) -> Any:
    """Returns the group of which exactly one is needed."""
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--domain", metavar="D")
    source.add_argument("--pool", metavar="NAME", help="a saved pool")
    parser.add_argument("--purpose", default="", help="what the items' rights must cover")
    return source


def add_kind(parser: ArgumentParser) -> None:
    parser.add_argument("--kind", choices=Kind.values, default=Kind.POOL)
    parser.add_argument("--length", metavar="N", type=int, help="of a CAT; 30, or the pool's")
    parser.add_argument("--pilot", action="store_true", help="a form takes uncalibrated items too")


def add_blueprint(parser: ArgumentParser) -> None:
    for name in ("subdomain", "demand"):
        parser.add_argument(
            f"--{name}", metavar="NAME=COUNT", action="append", help="its items in one test"
        )


def take_blueprint(options: dict[str, Any]) -> dict[str, Any] | None:
    given = {f"{name}s": options.pop(name) for name in ("subdomain", "demand")}
    return {side: pairs(texts) for side, texts in given.items() if texts} or None


def reasons(left_out: list[Result]) -> list[Result]:
    """A row for each reason, since a large domain leaves out thousands of items."""
    ids = defaultdict(list)
    for entry in left_out:
        ids[entry["reason"]].append(entry["id"])
    return [
        {"left_out": len(group), "reason": why, "ids": some(group, 4)} for why, group in ids.items()
    ]


class DesignCommand(BankCommand):
    def design(self, order: Order) -> Result:
        return DesignShape(find_design(self.bank, self.run_job(order)["name"])).data

    def summary(self, result: Result) -> None:
        self.facts(result | {"booklets": len(result["booklets"])}, "name", "booklets")
        self.table(reasons(result["left_out"]), "left_out", "reason", "ids")
        for note in result["report"]["notes"]:
            self.say(note)
