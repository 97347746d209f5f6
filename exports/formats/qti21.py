"""QTI 2.1 as TAO imports it: whole items, each with its own copy of a shared stimulus."""

from exports import checks
from exports.files import Export, one_file
from exports.notes import Holds, readme
from exports.qti.dialects import QTI21
from exports.qti.items import item_resource
from exports.qti.package import SCORING, assessment_resource, package
from exports.qti.usage import CONVENTION, usage_resource
from exports.snapshot import Snapshot

HOW_TO_LOAD = """
    In TAO choose Items, Import, QTI content package, and upload the zip as it is. Leave the
    import of metadata off, unless your item class has the properties that the manifest names.
    TAO does not read usage.xml, and QTI 2.1 has no adaptive section.
"""
FORM = """
    To get the items as a test in their order, import the zip under Tests instead.
"""


def export(snapshot: Snapshot) -> Export:
    snapshot = snapshot.only(checks.has_content)
    resources = [item_resource(QTI21, snapshot, item) for item in snapshot.items]
    resources.append(usage_resource(QTI21, snapshot))
    how_to_load = HOW_TO_LOAD
    if not snapshot.is_pool:
        resources.append(assessment_resource(QTI21, snapshot))
        how_to_load += FORM
    notes = readme(snapshot, how_to_load + CONVENTION + SCORING, Holds.CONTENT)
    return one_file(snapshot, "qti21", "zip", package(QTI21, snapshot, resources, notes), notes)
