from argparse import ArgumentParser, BooleanOptionalAction
from typing import Any, get_args, get_type_hints

from django.template.loader import render_to_string

from itembank.api.shapes.simulations import describe
from itembank.commands.base import BankCommand, Result
from itembank.items.markup import plain
from itembank.pools.cat_settings import CatSettings
from itembank.simulations import orders
from itembank.simulations.models import Source

NUMBERS = {
    "min_length": (int, "no standard error or pass mark ends a test sooner"),
    "max_se": (float, "stop at this standard error; 0.33 is usual"),
    "max_minutes": (float, "the time limit"),
    "pass_mark": (float, "stop once this theta lies outside the confidence interval"),
    "confidence": (float, "of that interval (0.95)"),
    "start_theta": (float, "where the first item is chosen (0)"),
    "start_among_best": (int, "draw the first item from so many (10)"),
    "easy_items": (int, "open with so many easy items"),
    "target_chance": (float, "the chance of success to aim at (0.5)"),
    "among_best": (int, "for randomesque: draw from so many (5)"),
    "max_exposure": (float, "for sympson_hetter: the ceiling (0.25)"),
    "pretest_slots": (int, "unscored items on top of the length"),
    "rare_slots": (int, "scored slots for rarely seen items"),
}


class Command(BankCommand):
    help = "Simulate an adaptive test: by default the standard CAT, on what a release would take."

    def arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--domain", metavar="D", default="")
        add("--release", metavar="NAME", default="", help="its items and settings")
        add("--pool", metavar="NAME", default="", help="a saved pool's items and settings")
        add("--length", dest="max_length", metavar="N", type=int, help="30, or the pool's")
        add("--examinees", metavar="N", type=int, help="by default 20000")
        add("--seed", metavar="N", type=int, help="by default 1")
        add("--reliability", metavar="R", type=float, help="recommend a length for this (0.85)")
        add("--purpose", help="what the items' rights must cover")
        add("--items", dest="source", choices=Source.values, help="by default calibrated")
        add("--planned-items", metavar="N", type=int, help="the size of a planned pool (100)")
        add("--planned-options", metavar="N", type=int, help="of each planned item (4)")
        add("--model", choices=["rasch", "3pl"], help="of provisional and planned items")
        add("--seconds", type=float, help="the time of items whose time is not known")
        add = parser.add_argument_group("CAT settings").add_argument
        for name in ("estimator", "content_balance", "exposure_control"):
            add(_flag(name), choices=get_args(get_type_hints(CatSettings)[name]))
        for name, (kind, text) in NUMBERS.items():
            add(_flag(name), type=kind, metavar="N" if kind is int else "X", help=text)
        add("--position-effects", action=BooleanOptionalAction, help="allow for the scale's")

    def run(self, **options: Any) -> Result:
        given = {name: options.pop(name, None) for name in CatSettings.__struct_fields__}
        settings = {name: value for name, value in given.items() if value is not None}
        if options["planned_items"] is not None:
            options["source"] = options["source"] or Source.PLANNED.value
        request = orders.request_for(self.bank, settings=settings, **options)
        result = self.run_job(orders.simulation_order(self.bank, request))
        return describe(orders.find_simulation(self.bank, result["simulation"]))

    def show(self, result: Result) -> None:
        self.table(result["by_length"], "length", "reliability", "mean_se", "minutes")
        self.facts(result, "id", "pool_size", "examinees", "reliability", "mean_se", "mean_length")
        self.facts(result, "max_exposure", "unused", "overlap")
        advice = render_to_string("simulations/advice.html", {"summary": result})
        self.say(plain(advice))
        for note in result["notes"]:
            self.say(note)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
