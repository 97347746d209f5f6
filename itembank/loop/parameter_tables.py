"""The job that reads a table of parameters from elsewhere, and links them to the scale."""

from typing import Any

from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _
from msgspec.structs import asdict

from itembank.analyses import imported
from itembank.banks.models import Bank, Domain
from itembank.drift.anchors import unfit_to_anchor
from itembank.errors import Refusal
from itembank.imports.item_options import ItemOptions
from itembank.imports.items.table import read_item_table
from itembank.imports.parsed import ParsedItem
from itembank.items.lookup import keys_by_name
from itembank.items.models import ItemVersion
from itembank.jobs.work import Work
from itembank.parameters.history import fault_in
from itembank.parameters.models import ParameterRecord

PROBLEMS_SHOWN = 20


def run_linking(work: Work) -> None:
    domain = work.bank.domain(work.arguments["domain"])
    [(file_name, data)] = work.uploads()
    work.report(0, _("Reading the table"))
    options = ItemOptions(scaling=work.arguments["scaling"], sheet=work.arguments["sheet"])
    parsed = read_item_table(file_name, data, options)
    versions = _versions_named(work.bank, [item.name for item in parsed.items if item.name])
    records: dict[int, ParameterRecord] = {}
    for item in parsed.items:
        with parsed.noting_faults(item.place, item.name):
            if record := _record_of(item, domain, versions):
                if record.version.pk in records:
                    raise Refusal(_("{id} is in the table twice.").format(id=record.version.label))
                records[record.version.pk] = record
    if parsed.problems:
        lines = [
            _("{file}, row {row}: {cause}").format(file=file_name, row=p.place.row, cause=p.message)
            for p in sorted(parsed.problems, key=lambda problem: problem.place.row or 0)
        ]
        raise Refusal("\n".join(lines[:PROBLEMS_SHOWN]))
    if not records:
        message = _("{file} holds no parameters. It needs the columns model, D and b.")
        raise Refusal(message.format(file=file_name))
    work.report(0.5, _("Linking"))
    imported.link_records(work, domain, list(records.values()), unfit_to_anchor(domain).since)


def _versions_named(bank: Bank, names: list[str]) -> dict[str, Any]:
    """By ID and by source ID. `has_rivals` tells whether the item has had another text."""
    rivals = ItemVersion.objects.filter(item=OuterRef("item")).exclude(edition=OuterRef("edition"))
    versions = ItemVersion.objects.select_related("item").defer("data")
    versions = versions.annotate(has_rivals=Exists(rivals))
    keys = keys_by_name(bank, names)
    by_key = {version.pk: version for version in versions.filter(pk__among=keys.values())}
    return {name: by_key[key] for name, key in keys.items()}


def _record_of(
    item: ParsedItem, domain: Domain, versions: dict[str, Any]
) -> ParameterRecord | None:
    if item.facts.parameters is None:
        return None
    if not item.name:
        raise Refusal(_("The row has neither an id nor a source_id."))
    if (version := versions.get(item.name)) is None:
        raise Refusal(_("The bank has no item “{name}”.").format(name=item.name))
    if version.item.domain_id != domain.pk:
        raise Refusal(_("{id} is not an item of {domain}.").format(id=version.label, domain=domain))
    if not item.id and version.has_rivals:
        raise Refusal(_("{name} has several versions. Name one by its ID.").format(name=item.name))
    record = ParameterRecord(version=version, **asdict(item.facts.parameters))
    if fault := fault_in(record, version.max_score):
        raise Refusal(fault)
    return record
