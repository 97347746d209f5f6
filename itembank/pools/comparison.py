"""What changed from one release to another."""

from typing import Any

from django.utils.translation import gettext as _

from itembank.errors import Refusal
from itembank.pools.models import Release, ReleaseItem

_SCALE = ("mean", "variance", "position_effects", "reporting_mean", "reporting_sd")


def compare_releases(before: Release, after: Release) -> dict[str, Any]:
    if before.domain_id != after.domain_id:
        message = _("“{before}” and “{after}” are of different domains, so they share nothing.")
        raise Refusal(message.format(before=before, after=after))
    old, new = _by_item(before), _by_item(after)
    reasons = {entry["id"]: entry["reason"] for entry in after.left_out}
    both = [(old[item], new[item]) for item in new if item in old]
    changed = [row for pair in both if (row := _change(*pair))["changes"]]
    was, now = _settings(before), _settings(after)
    return {
        "before": before.name,
        "after": after.name,
        "added": [_named(new[item]) for item in new if item not in old],
        "removed": [
            _named(entry) | {"reason": reasons.get(str(entry.version), "")}
            for item, entry in old.items()
            if item not in new
        ],
        "changed": changed,
        "unchanged": len(both) - len(changed),
        "settings": [
            {"name": name, "before": was.get(name), "after": now.get(name)}
            for name in was | now
            if was.get(name) != now.get(name)
        ],
    }


def _by_item(release: Release) -> dict[int, ReleaseItem]:
    entries = release.items.select_related("version", "record").defer("version__data")
    return {entry.version.item_id: entry for entry in entries}


def _named(entry: ReleaseItem) -> dict[str, Any]:
    version = entry.version
    return {"id": version.structured_id, "title": version.title or entry.source_id}


def _change(old: ReleaseItem, new: ReleaseItem) -> dict[str, Any]:
    same_text = old.version.edition == new.version.edition
    differs = {
        _("new version"): not same_text,
        _("key corrected"): same_text and old.version_id != new.version_id,
        _("parameters"): old.parameters != new.parameters,
        _("classification"): (old.subdomain, old.demand) != (new.subdomain, new.demand),
        _("enemies"): old.enemies != new.enemies,
        _("rights"): old.rights != new.rights,
        _("position"): new.release.kind == old.release.kind == "form" and old.place != new.place,
    }
    return _named(new) | {
        "id_before": old.version.structured_id,
        "changes": [name for name, found in differs.items() if found],
        "b_before": old.record.b if old.record else None,
        "b_after": new.record.b if new.record else None,
    }


def _settings(release: Release) -> dict[str, Any]:
    scale = {name: getattr(release.scale, name, None) for name in _SCALE}
    return {"kind": release.kind, "purpose": release.purpose, **release.cat_settings, **scale}
