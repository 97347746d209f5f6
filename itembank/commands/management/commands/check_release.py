from argparse import ArgumentParser
from typing import Any

from itembank.api.shapes.pools import ReadinessShape
from itembank.commands.base import BankCommand, Result
from itembank.commands.pools import add_kind, add_source
from itembank.errors import some
from itembank.loop.pools import recipe_for
from itembank.loop.readiness import check_release


class Command(BankCommand):
    help = "Check what a release would be, without freezing it."

    def arguments(self, parser: ArgumentParser) -> None:
        add_source(parser)
        add_kind(parser)

    def run(self, **scope: Any) -> Result:
        return ReadinessShape(check_release(recipe_for(self.bank, **scope))).data

    def show(self, result: Result) -> None:
        counts = {key: len(result[key]) for key in ("items", "left_out")}
        self.facts(result | counts, "ready", *counts)
        for check in result["checks"]:
            self.say(f"{check['tone']:4}  {check['title']}: {check['text']} {some(check['ids'])}")
