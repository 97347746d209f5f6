from argparse import ArgumentParser
from dataclasses import replace
from typing import Any

from itembank.accounts.actors import OPERATOR
from itembank.api.shapes.pools import PoolShape
from itembank.commands.base import BankCommand, Result
from itembank.commands.pools import add_blueprint, take_blueprint
from itembank.imports.orders import pairs
from itembank.loop.pools import save_pool
from itembank.pools.cat_settings import CatSettings
from itembank.pools.saved import Definition, definition_of, find_pool


class Command(BankCommand):
    help = "Save a new pool, or change the given parts of one."

    def arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("name", metavar="NAME")
        add("--domain", metavar="D", help="for a new pool")
        add("--purpose", help="what the items' rights must cover")
        add("--filter", dest="query", help="as in the item list's address: 'tag=algebra&b_max=1'")
        add("--items", metavar="ID", nargs="*", help="picked by hand, in place of a filter")
        add_blueprint(parser)
        add("--no-blueprint", action="store_true", help="drop the pool's blueprint")
        add("--set", dest="cat", metavar="SETTING=VALUE", action="append", help="of the CAT")

    def run(
        self, name: str, domain: str | None, cat: list[str] | None, no_blueprint: bool, **parts: Any
    ) -> Result:
        if domain:
            now, revision = Definition(self.bank.domain(domain)), None
        else:
            pool = find_pool(self.bank, name)
            now, revision = definition_of(pool), pool.revision
        blueprint = take_blueprint(parts) or ({} if no_blueprint else None)
        settings = {setting: value or None for setting, value in pairs(cat or []).items()}
        parts |= {"blueprint": blueprint, "cat_settings": {**now.cat_settings, **settings}}
        wanted = replace(now, **{part: value for part, value in parts.items() if value is not None})
        return PoolShape(save_pool(OPERATOR, name, wanted, revision)).data

    def show(self, result: Result) -> None:
        standard = CatSettings().as_dict()
        own = {name: v for name, v in result["cat_settings"].items() if v != standard[name]}
        shown = result | result["blueprint"] | {"items": len(result["items"])}
        parts = ("name", "domain", "purpose", "query", "items", "subdomains", "demands")
        self.facts(shown | own, *filter(shown.get, parts), *own)
