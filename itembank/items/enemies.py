"""Items that must not meet in one test, such as two of which one gives the other away."""

from collections.abc import Sequence
from itertools import permutations

from django.db import transaction
from django.utils.translation import gettext as _

from itembank.accounts import audit
from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.banks.permissions import Can, require
from itembank.errors import NotFound, Refusal
from itembank.items.models import Item, ItemVersion, VersionQuerySet

LARGEST_GROUP = 100
Enmity = Item.enemies.through


def enemies_of(item: Item) -> VersionQuerySet:
    """Their latest versions."""
    enemies = Enmity.objects.filter(from_item=item).values("to_item")
    return ItemVersion.objects.filter(item__in=enemies, is_latest=True).in_order()


def missing_pairs(versions: Sequence[ItemVersion]) -> set[tuple[int, int]]:
    """The items' keys, both ways round, of those among them that are no enemies yet."""
    keys = {version.item_id for version in versions}
    if not 2 <= len(keys) <= LARGEST_GROUP:
        raise Refusal(_("A group of enemies has 2 to 100 different items."))
    linked = Enmity.objects.filter(from_item__in=keys).values_list("from_item", "to_item")
    return set(permutations(keys, 2)) - set(linked)


@transaction.atomic
def make_enemies(actor: Actor, bank: Bank, versions: Sequence[ItemVersion]) -> None:
    """Each of every other."""
    require(actor, bank, Can.WRITE)
    bank.lock()
    pairs = missing_pairs(versions)
    Enmity.objects.bulk_create(Enmity(from_item_id=a, to_item_id=b) for a, b in pairs)
    gained = {one for one, _other in pairs}
    changed = (version for version in versions if version.item_id in gained)
    audit.record(actor, bank, "added enemies to", changed, group=list(map(str, versions)))


@transaction.atomic
def reconcile(actor: Actor, bank: Bank, one: ItemVersion, other: ItemVersion) -> None:
    require(actor, bank, Can.WRITE)
    bank.lock()
    if not one.item.enemies.contains(other.item):
        raise NotFound(_("{one} and {other} are no enemies.").format(one=one, other=other))
    one.item.enemies.remove(other.item)
    audit.record(actor, bank, "removed an enemy of", [one, other], pair=[str(one), str(other)])
