"""Pools that are defined by the item list's filters."""

from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from itembank.accounts.actors import Actor
from itembank.banks.models import Bank, Domain
from itembank.errors import Refusal
from itembank.items.models import ItemVersion
from itembank.loop.filters import ItemFilter, one_value_each
from itembank.pools.blueprints import Blueprint
from itembank.pools.cat_settings import CatSettings
from itembank.pools.models import Pool
from itembank.pools.recipes import Recipe
from itembank.pools.saved import Definition, find_pool, store_pool


def save_pool(actor: Actor, name: str, wanted: Definition, revision: int | None = None) -> Pool:
    """The query may be the whole address of an item list. A saved view in it is copied."""
    query = wanted.query.strip()
    query = urlsplit(query).query if query.startswith(("http:", "https:", "/", "?")) else query
    try:
        pairs = parse_qsl(query, strict_parsing=True)
    except ValueError:
        raise Refusal(_("A filter looks like tag=algebra&b_max=1.")) from None
    given = {"domain": wanted.domain.code} | one_value_each(p for p in pairs if p[0] != "sort")
    chosen = ItemFilter.of_view(actor, wanted.domain.bank, given)
    _matching(chosen, wanted.domain)
    chosen.data.pop("domain")
    return store_pool(actor, name, replace(wanted, query=chosen.query), revision)


def recipe_of(pool: Pool) -> Recipe:
    """With the items that its filter finds today."""
    among = frozenset(pool.picked.values_list("pk", flat=True)) or None
    if pool.query:
        given = dict(parse_qsl(pool.query)) | {"domain": pool.domain.code}
        matching = _matching(ItemFilter(pool.bank, given), pool.domain)
        among = frozenset(matching.order_by().values_list("item", flat=True))
    return Recipe(
        pool.domain,
        purpose=pool.purpose,
        among=among,
        blueprint=Blueprint.of(pool.domain, pool.blueprint),
        cat_settings=CatSettings.of(pool.cat_settings),
        pool=pool.name,
    )


def recipe_for(
    bank: Bank,
    domain: str | None = "",
    pool: str | None = "",
    length: int | None = None,
    **changes: Any,
) -> Recipe:
    """For a whole domain or a saved pool. Empty `changes` leave the recipe as it is."""
    if bool(domain) == bool(pool):
        raise Refusal(_("Name either a domain or a pool."))
    recipe = recipe_of(find_pool(bank, pool)) if pool else Recipe(bank.domain(str(domain)))
    if length is not None:
        settings = CatSettings.of(recipe.cat_settings.as_dict() | {"max_length": length})
        recipe.blueprint.check_sums(recipe.domain, length)
        recipe = replace(recipe, cat_settings=settings)
    return replace(recipe, **{name: value for name, value in changes.items() if value})


def _matching(chosen: ItemFilter, domain: Domain) -> QuerySet[ItemVersion]:
    try:
        versions = chosen.checked()
    except Refusal as refusal:
        raise Refusal(_("The pool's filter is wrong. {cause}").format(cause=refusal)) from None
    if (other := chosen.form.cleaned_data["domain"]) != domain.code:
        message = _("The filter is for the domain {other}, and the pool for {domain}.")
        raise Refusal(message.format(other=other, domain=domain.code))
    return versions
