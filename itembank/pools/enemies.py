"""Which items must not meet in one test."""

from collections import defaultdict
from collections.abc import Sequence

from itembank.items.models import Item, ItemVersion


def enemies_among(
    versions: Sequence[ItemVersion], sharing_stimulus: bool = True
) -> dict[int, set[int]]:
    """By the items' keys. An adaptive test would show a shared stimulus twice, so that counts."""
    enemies: dict[int, set[int]] = {version.item_id: set() for version in versions}
    domains = {version.item.domain_id for version in versions}
    pairs = Item.objects.filter(domain__in=domains, enemies__isnull=False)
    for item, enemy in pairs.values_list("pk", "enemies"):
        if item in enemies and enemy in enemies:
            enemies[item].add(enemy)
    sharing: dict[int, set[int]] = defaultdict(set)
    for version in versions if sharing_stimulus else ():
        if version.stimulus:
            sharing[version.stimulus.stimulus_id].add(version.item_id)
    for group in sharing.values():
        for item in group:
            enemies[item] |= group - {item}
    return enemies
