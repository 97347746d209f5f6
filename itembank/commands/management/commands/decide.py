from argparse import ArgumentParser

from django.utils.translation import gettext as _

from itembank.accounts.actors import OPERATOR
from itembank.commands.base import BankCommand, Result
from itembank.drift.lookup import find_watched
from itembank.drift.models import Action
from itembank.loop.alarms import decide
from itembank.pools.releases import releases_holding


class Command(BankCommand):
    help = "Decide on a drift alarm. A recalibration is then adopted with `adopt`."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("id", metavar="ID")
        parser.add_argument("action", choices=Action.values)
        parser.add_argument("--reason", default="", help="needed to accept")

    def run(self, id: str, action: str, reason: str) -> Result:
        version = find_watched(self.bank, id)
        outcome = self.finish(decide(OPERATOR, version, action, reason, foreground=True))
        return {
            "id": str(version),
            "action": action,
            "releases": releases_holding(version.item),
            "run": outcome["run"] if action == Action.RECALIBRATE else None,
        }

    def show(self, result: Result) -> None:
        decided = _("Decision on {id}: {action}.")
        self.say(decided.format(id=result["id"], action=Action(result["action"]).label))
        if releases := ", ".join(result["releases"]):
            self.say(
                _("These releases hold it, and stay as they are: {names}.").format(names=releases)
            )
        if result["run"]:
            self.say(_("The old parameters hold until you adopt the new:"))
            self.say(f"  itembank adopt {self.bank} {result['run']} {result['id']}")
