from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from itembank.accounts.actors import OPERATOR
from itembank.api.shapes.pools import ReleaseShape
from itembank.commands.base import BankCommand, Result
from itembank.commands.pools import add_kind, add_source, reasons
from itembank.errors import Refusal, some
from itembank.loop.pools import recipe_for
from itembank.loop.readiness import alarms_among
from itembank.pools.designs import find_design, release_booklet
from itembank.pools.releases import freeze_release


class Command(BankCommand):
    help = "Freeze the usable items of a domain or saved pool, or one booklet, as a release."

    def arguments(self, parser: ArgumentParser) -> None:
        add_source(parser).add_argument(
            "--design", metavar="NAME", help="a pilot or assembled forms"
        )
        parser.add_argument("--booklet", metavar="N", type=int, help="of the design; by default 1")
        parser.add_argument("--name", required=True)
        add_kind(parser)

    def run(self, name: str, design: str | None, booklet: int | None, **scope: Any) -> Result:
        if design and (scope["purpose"] or scope["length"]):
            raise Refusal(_("A design brings its own purpose and length."))
        if booklet is not None and not design:
            raise Refusal(_("--booklet goes with --design."))
        if design:
            number = 1 if booklet is None else booklet
            release = release_booklet(OPERATOR, find_design(self.bank, design), number, name)
        else:
            release = freeze_release(OPERATOR, recipe_for(self.bank, **scope), name)
        return ReleaseShape(release).data

    def show(self, result: Result) -> None:
        self.facts(result | {"items": len(result["items"])}, "name", "checksum", "items")
        self.table(reasons(result["left_out"]), "left_out", "reason", "ids")
        if (alarms := alarms_among(self.bank, result["items"])).ids:
            self.say(f"{alarms.text} {some(alarms.ids)}")
