"""What a package says about its items: the manifest's metadata, and usage data."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from itembank.banks.ids import IdPattern
from itembank.imports.banks import responses
from itembank.imports.banks.parts import Parts
from itembank.imports.banks.qti.nodes import Element, name_of, normalise, words
from itembank.imports.banks.question import Question
from itembank.imports.banks.remarks import Kept
from itembank.imports.facts import Parameters
from itembank.imports.scaling import converted

_PARAMETER = re.compile("([abcd])-para?m")
_OWN_CONTEXT = "urn:itembank:"  # our exports are on D = 1


@dataclass
class About:
    order: dict[str, int] = field(default_factory=dict)  # by path, as the manifest lists them
    resources: dict[str, Element] = field(default_factory=dict)  # by path
    statistics: dict[str, list[Element]] = field(default_factory=dict)  # by identifier
    identifiers: Counter[str | None] = field(default_factory=Counter)

    @classmethod
    def of(cls, documents: Mapping[str, Element], parts: Parts) -> Self:
        about = cls()
        for path, root in documents.items():
            about.identifiers[root.get("identifier")] += name_of(root) == "assessmentitem"
            if name_of(root) == "manifest":
                parts.mark_read(path)
                about._add_resources(normalise(root), parts, path)
            elif name_of(root) == "usagedata":
                parts.mark_read(path)
                for target in normalise(root).iterfind("*/targetobject"):
                    statistics = about.statistics.setdefault(target.get("identifier", ""), [])
                    statistics += target.iterancestors("ordinarystatistic", "categorizedstatistic")
        return about

    def _add_resources(self, manifest: Element, parts: Parts, path: str) -> None:
        for resource in manifest.iter("resource"):
            addresses = (node.get("href") for node in (resource, *resource.iterfind("file")))
            if found := parts.find(next(filter(None, addresses), ""), path):
                self.order.setdefault(found, len(self.order))
                self.resources.setdefault(found, resource)

    def name(self, question: Question, item: Element, path: str, ids: IdPattern) -> None:
        """Gives the question its title, its IDs and what else the manifest knows of it."""
        resource = self.resources.get(path)
        identifier = item.get("identifier", "")
        if self.identifiers[identifier] > 1:  # some editors give every item the same
            identifier = path if resource is None else resource.get("identifier", path)
        question.title = item.get("title") or item.get("label", "")
        label = item.get("label", "")
        if item.get("toolname") == "itembank" and ids.parse(label):
            question.id = label
        else:
            question.source_id = identifier
        for record in () if resource is None else resource.iter("lom"):
            _describe(question, record)

    def add_statistics(
        self, question: Question, item: Element, path: str, scaling: float | None
    ) -> None:
        names = [item.get("identifier", "")]
        if path in self.resources:
            names.append(self.resources[path].get("identifier", ""))
        statistics = [one for name in dict.fromkeys(names) for one in self.statistics.get(name, ())]
        found: dict[str, list[Element]] = {}
        for statistic in statistics:
            match = _PARAMETER.fullmatch(statistic.get("name", "").lower())
            if match and statistic.find("targetobject[@partidentifier]") is None:
                found.setdefault(match[1], []).append(statistic)
        if found.get("b") and found["b"][0].get("context", "").startswith(_OWN_CONTEXT):
            scaling = 1
        # Of several calibrations, a person has to choose one.
        if scaling and "b" in found and all(len(ones) == 1 for ones in found.values()):
            chosen = {letter: ones[0] for letter, ones in found.items()}
            question.parameters = _parameters(chosen, scaling)
            statistics = [one for one in statistics if one not in chosen.values()]
        for statistic in statistics:
            entries = (
                f"{e.get('mapkey')} {e.get('mappedvalue')}" for e in statistic.iter("mapentry")
            )
            parts = (t.get("partidentifier", "") for t in statistic.iterfind("targetobject"))
            value = words(statistic.find("value")) or ", ".join(entries)
            question.keep(Kept.STATISTICS, f"{statistic.get('name')} {' '.join(parts)}: {value}")


def _parameters(statistics: Mapping[str, Element], scaling: float) -> Parameters:
    values = {}
    for letter in statistics.keys() & {"a", "b", "c"}:
        values[letter] = float(responses.number(statistics[letter].findtext("value")))
        if error := statistics[letter].get("stderror"):
            values[f"se_{letter}"] = float(responses.number(error))
    if count := statistics["b"].get("casecount"):
        values["n"] = float(responses.number(count))
    distances = statistics["d"].iter("mapentry") if "d" in statistics else ()
    steps = [values["b"] - float(responses.number(d.get("mappedvalue"))) for d in distances]
    return converted("3pl" if values.get("c") else "1pl", scaling, {"a": 1} | values, steps)


def _describe(question: Question, record: Element) -> None:
    """From a LOM record, in its present spelling or the older one."""
    for identifier in record.iterfind("general/identifier"):
        catalogue, entry = words(identifier.find("catalog")), words(identifier.find("entry"))
        if catalogue == "source" and question.id:
            question.source_id = entry
        elif catalogue != "itembank":
            question.keep(Kept.METADATA, f"identifier: {entry or words(identifier)}")
    question.label("keywords", list(map(words, record.iterfind("general/keyword"))))
    question.label("category", list(map(words, record.iterfind("classification//taxon/entry"))))
    question.keep(Kept.RIGHTS, words(record.find("rights/description")))
    for node in record.iterfind("*/*"):
        group = node.getparent()
        is_read = node.tag in ("identifier", "keyword", "taxonpath")
        if group is not None and not is_read and (group.tag, node.tag) != ("rights", "description"):
            text = " ".join(map(str, node.itertext()))
            if text.strip() not in ("", question.title):
                question.keep(Kept.METADATA, f"{node.tag}: {text}")
