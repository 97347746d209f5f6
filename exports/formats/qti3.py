"""QTI 3.0: items, shared stimuli, usage data, metadata and a test, adaptive for a pool."""

from exports import checks
from exports.files import Export, json_file, one_file
from exports.notes import Holds, readme
from exports.qti.dialects import QTI3, identifier
from exports.qti.items import Resource, item_resource, stimulus_resource
from exports.qti.package import SCORING, assessment_resource, package
from exports.qti.usage import CONVENTION, usage_resource
from exports.snapshot import Snapshot

ENGINE = "urn:itembank:your-cat-engine"
HOW_TO_LOAD = """
    Import the zip as a QTI 3.0 package. test.xml lists the items. The manifest has each
    item's subdomain, cognitive demand and rights.
"""
ADAPTIVE = f"""
    The section in test.xml is adaptive, which in QTI means that an outside engine picks the
    items. Replace {ENGINE} there with your engine's address.
    A player without an engine would show the whole pool. cat-settings.json has the CAT
    settings, the scale with its position effects, and each item's classes, enemies and
    exposure control.
"""


def export(snapshot: Snapshot) -> Export:
    snapshot = snapshot.only(checks.has_content)
    resources = [
        *(item_resource(QTI3, snapshot, item) for item in snapshot.items),
        *(stimulus_resource(QTI3, snapshot, stimulus) for stimulus in snapshot.stimuli),
        usage_resource(QTI3, snapshot),
    ]
    how_to_load, holds = HOW_TO_LOAD, Holds.CONTENT
    if snapshot.is_pool:
        resources += _adaptive_test(snapshot)
        how_to_load += ADAPTIVE
        holds |= Holds.ENEMIES | Holds.POSITION_EFFECTS
    else:
        resources.append(assessment_resource(QTI3, snapshot))
    notes = readme(snapshot, how_to_load + CONVENTION + SCORING, holds)
    return one_file(snapshot, "qti3", "zip", package(QTI3, snapshot, resources, notes), notes)


def _adaptive_test(snapshot: Snapshot) -> list[Resource]:
    items = [
        {
            "identifier": identifier(item.id),
            "subdomain": item.subdomain,
            "demand": item.demand,
            "enemies": [identifier(enemy) for enemy in item.enemies],
            "pretest": not item.estimate,
            "admission": item.admission,
            "rare": item.rare,
        }
        for item in snapshot.items
    ]
    settings = {"D": 1, "scale": snapshot.scale, "cat": snapshot.cat_settings, "items": items}
    selection = QTI3(
        "adaptiveSelection",
        QTI3("adaptiveEngineRef", identifier="engine", href=ENGINE),
        QTI3("adaptiveSettingsRef", identifier="settings", href="cat-settings.json"),
        QTI3("usagedataRef", identifier="usage", href="usage.xml"),
    )
    return [
        Resource("settings", "controlfile", {"cat-settings.json": json_file(settings)}),
        assessment_resource(QTI3, snapshot, selection, ("settings", "usage")),
    ]
