"""The zip, its manifest and the test that lists the items."""

from functools import partial

from exports.choices import option_table
from exports.files import zipped
from exports.qti.dialects import IMS, Dialect, identifier
from exports.qti.items import INTERACTIONS, Resource
from exports.snapshot import Item, Snapshot
from exports.xml import Element, document, element

lom = partial(element, "http://ltsc.ieee.org/xsd/LOM")

SCORING = """
    Options have names that say nothing about the key. options.csv gives their letters.
    A number is typed with a decimal point. The bank itself also reads a decimal comma.
    Essays have no response processing: people score them.
"""


def package(
    q: Dialect, snapshot: Snapshot, resources: list[Resource], readme: dict[str, bytes]
) -> bytes:
    notes = Resource("notes", "webcontent", readme | {"options.csv": option_table(snapshot)})
    resources = [*resources, notes]
    m = partial(element, q.manifest_namespace)
    entries = (
        m(
            "resource",
            m("metadata", *_metadata(q, resource.item)) if resource.item else None,
            *(m("file", href=name) for name in resource.files),
            *(m("dependency", identifierref=name) for name in resource.needs),
            identifier=resource.identifier,
            type=resource.type,
            href=next(iter(resource.files)),
        )
        for resource in resources
    )
    manifest = m(
        "manifest",
        m("metadata", m("schema", q.schema[0]), m("schemaversion", q.schema[1])),
        m("organizations"),
        m("resources", *entries),
        identifier=f"release-{snapshot.checksum[:16]}",
    )
    files = {name: data for resource in resources for name, data in resource.files.items()}
    return zipped({"imsmanifest.xml": document(manifest)} | files)


def assessment_resource(
    q: Dialect, snapshot: Snapshot, selection: Element | None = None, needs: tuple[str, ...] = ()
) -> Resource:
    """One section with all the items, in order."""
    names = tuple(identifier(item.id) for item in snapshot.items)
    references = (q("assessmentItemRef", identifier=name, href=f"{name}.xml") for name in names)
    section = q(
        "assessmentSection",
        selection,
        *references,
        identifier="section",
        title=snapshot.name,
        visible=True,
    )
    part = q(
        "testPart", section, identifier="part", navigationMode="linear", submissionMode="individual"
    )
    root = q("assessmentTest", part, identifier="test", title=snapshot.name, toolName="itembank")
    files = {"test.xml": document(root)}
    return Resource("test", f"imsqti_test_xml{q.version}", files, (*names, *needs))


def _metadata(q: Dialect, item: Item) -> list[Element]:
    meta = partial(element, f"{IMS}/imsqti_metadata_{q.version}")
    catalogues = {"itembank": item.id, "source": item.source_id}
    general = lom(
        "general",
        *(
            lom("identifier", lom("catalog", catalogue), lom("entry", entry))
            for catalogue, entry in catalogues.items()
            if entry
        ),
        lom("title", lom("string", item.title or item.id)),
    )
    paths = (
        lom(
            "taxonPath",
            lom("source", lom("string", source)),
            lom("taxon", lom("entry", lom("string", name))),
        )
        for source, name in (("Subdomain", item.subdomain), ("Cognitive demand", item.demand))
    )
    rights = lom("rights", lom("description", lom("string", item.rights))) if item.rights else None
    return [
        meta("qtiMetadata", meta("interactionType", INTERACTIONS[item.content.format])),
        lom("lom", general, rights, lom("classification", *paths)),
    ]
