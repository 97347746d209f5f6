"""Calibrations and links, which need the drift watch's word on what may be an anchor."""

from django.utils.translation import gettext as _
from msgspec.structs import asdict

from itembank.analyses import calibrating, imported
from itembank.analyses.adoption import obstacle, proposals
from itembank.analyses.anchors import Unfit
from itembank.analyses.runs import storing
from itembank.banks.models import Domain
from itembank.drift.anchors import unfit_to_anchor
from itembank.drift.decisions import record_decision
from itembank.drift.models import Action
from itembank.errors import Refusal
from itembank.imports.item_options import ItemOptions
from itembank.imports.items.table import read_item_table
from itembank.imports.parsed import ParsedItem
from itembank.items.lookup import find_version
from itembank.items.models import ItemVersion
from itembank.jobs.work import Work
from itembank.parameters.history import fault_in
from itembank.parameters.models import ParameterRecord

PROBLEMS_SHOWN = 20


def run_calibration(work: Work) -> None:
    domain = work.bank.domain(work.arguments["domain"])
    off_scale = work.arguments["free"] and not work.arguments["link"]
    decision = work.arguments.pop("decision", None)  # no setting: repeating a run decides nothing
    unfit = Unfit() if off_scale else unfit_to_anchor(domain)
    if decision:
        _recalibrate(work, unfit, find_version(work.bank, decision["id"]), decision["reason"])
    else:
        calibrating.store_estimates(work, *calibrating.estimate(work, domain, unfit))


def _recalibrate(work: Work, unfit: Unfit, version: ItemVersion, reason: str) -> None:
    """The alarm closes only once there is an estimate to adopt."""
    if month := unfit.since.get(version.pk):
        work.arguments["since"][str(version)] = month
    with storing(work, *calibrating.estimate(work, version.item.domain, unfit)) as (run, _result):
        record_decision(work.actor, version, Action.RECALIBRATE, reason)
        [proposal] = [each for each in proposals(run) if each.version == version]
        if why := obstacle(run) or proposal.obstacle:
            raise Refusal(f"{version.label}: {why}")


def run_linking(work: Work) -> None:
    domain = work.bank.domain(work.arguments["domain"])
    [(file_name, data)] = work.uploads()
    work.report(0, _("Reading the table"))
    options = ItemOptions(scaling=work.arguments["scaling"], sheet=work.arguments["sheet"])
    parsed = read_item_table(file_name, data, options)
    records: dict[int, ParameterRecord] = {}
    for item in parsed.items:
        with parsed.noting_faults(item.place, item.name):
            if record := _record_of(item, domain):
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


def _record_of(item: ParsedItem, domain: Domain) -> ParameterRecord | None:
    if item.facts.parameters is None:
        return None
    if not item.name:
        raise Refusal(_("The row has neither an id nor a source_id."))
    version = find_version(domain.bank, item.name)
    if version.item.domain != domain:
        raise Refusal(_("{id} is not an item of {domain}.").format(id=version.label, domain=domain))
    if not item.id and version.item.versions.exclude(edition=version.edition).exists():
        raise Refusal(_("{name} has several versions. Name one by its ID.").format(name=item.name))
    record = ParameterRecord(version=version, **asdict(item.facts.parameters))
    if fault := fault_in(record, version.max_score):
        raise Refusal(fault)
    return record
