"""XML documents, alone or in a zip with their pictures and an IMS manifest."""

import posixpath

from django.utils.translation import gettext as _

from itembank.errors import Refusal, some
from itembank.imports.archives import Archive, parse_xml
from itembank.imports.banks import moodle
from itembank.imports.banks.collector import NAMES_IN_NOTE, Collector
from itembank.imports.banks.parts import Parts
from itembank.imports.banks.qti import items, metadata, version1
from itembank.imports.banks.qti.nodes import Element, name_of, normalise, words
from itembank.imports.parsed import Place, Problem

_HOLD_ITEMS = ("assessmentitem", "questestinterop", "quiz")


def read_document(collector: Collector, data: bytes) -> None:
    root = parse_xml(collector.file, data.lstrip(), long_texts=True)
    if name_of(root) not in _HOLD_ITEMS:
        message = _(
            "{file} holds <{root}>, which is neither a QTI item nor Moodle XML. A test or "
            "manifest needs the zip that it came in."
        )
        raise Refusal(message.format(file=collector.file, root=name_of(root)[:40]))
    _read(collector, root, Parts(None), "", metadata.About())
    _name_missing_banks(collector, [root])


def read_package(collector: Collector, archive: Archive) -> None:
    parts = Parts(archive)
    documents = {}
    for path in parts.unread():
        if path.lower().endswith((".xml", ".qti")):
            try:
                documents[path] = archive.xml(path)
            except Refusal as refusal:
                problem = Problem(Place(collector.file), "unreadable", str(refusal))
                collector.parsed.problems.append(problem)
    about = metadata.About.of(documents, parts)
    for path in sorted(documents, key=lambda path: about.order.get(path, len(about.order))):
        root = documents[path]
        if _holds_items(root) and not _is_reduced_copy(path, parts):
            parts.mark_read(path)
            _read(collector, root, parts, path, about)
    _name_missing_banks(collector, list(documents.values()))
    if unread := parts.unread():
        collector.note(
            _("Tests, settings and unused files were not imported: {names}.").format(
                names=some(unread, NAMES_IN_NOTE)
            )
        )


def _name_missing_banks(collector: Collector, roots: list[Element]) -> None:
    """A Canvas quiz may draw from question banks, which its export leaves out."""
    quizzes = [root for root in roots if root.tag == "questestinterop"]
    present = {bank.get("ident") for root in quizzes for bank in root.iter("objectbank")}
    wanted = {
        node.get("sourcebank_ref") or words(node)
        for root in quizzes
        for node in root.iter("sourcebank_ref", "bankentry_item")
    }
    if missing := sorted(wanted - present - {""}):
        message = _("The quiz draws questions from banks that are not in the file: {names}.")
        collector.note(message.format(names=some(missing, NAMES_IN_NOTE)))


def _holds_items(root: Element) -> bool:
    """Canvas calls a quiz's settings <quiz> too, but in a namespace."""
    return name_of(root) in _HOLD_ITEMS[:2] or root.tag == "quiz"


def _is_reduced_copy(path: str, parts: Parts) -> bool:
    """A Canvas course holds each quiz twice, and only one of the two has every question type."""
    folder, name = posixpath.split(path)
    course, quiz = posixpath.split(folder)
    complete = posixpath.join(course, "non_cc_assessments", f"{quiz}.xml.qti")
    return name == "assessment_qti.xml" and complete in parts


def _read(
    collector: Collector, root: Element, parts: Parts, path: str, about: metadata.About
) -> None:
    if root.tag == "quiz":
        moodle.read(collector, root)
    elif name_of(root) == "questestinterop":
        version1.read(collector, normalise(root), parts.beside(path))
    else:
        with collector.question() as question:
            about.name(question, normalise(root), path, collector.ids)
            question.content = items.read(question, root, parts, path)
            about.add_statistics(question, root, path, collector.options.scaling)
