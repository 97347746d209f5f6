"""Parameters that were estimated elsewhere, linked to the bank's scale."""

from collections.abc import Collection, Sequence

from itembank.analyses.answers import refusing
from itembank.analyses.calibrating import store_estimates
from itembank.analyses.estimates import estimate_flags, estimate_row
from itembank.analyses.flags import flagged
from itembank.analyses.linking import Parameters, banked_parameters, by_link, describe_link
from itembank.analyses.runs import Findings, Source, naming
from itembank.banks.models import Domain
from itembank.jobs.work import Work
from itembank.parameters.curves import errors_of, item_of
from itembank.parameters.models import ParameterRecord


def link_records(
    work: Work, domain: Domain, records: Sequence[ParameterRecord], unfit: Collection[int]
) -> None:
    """`records` are unsaved, and on a scale of their own."""
    source = Source([], domain)
    given = {record.version.label: record for record in records}
    versions = {label: record.version for label, record in given.items()}
    foreign = Parameters(
        {label: item_of(record) for label, record in given.items()},
        {label: errors_of(record) for label, record in given.items()},
    )
    with refusing():
        banked = banked_parameters(versions, unfit)
        placed = by_link(foreign, banked, {}, work.arguments["link"], work.arguments["anchor_rule"])
    rows = []
    for label, record in sorted(given.items()):
        row = estimate_row(record.version, placed, record.n)
        rows.append(flagged(row, estimate_flags(row, label, placed, work.bank.rules)))
    summary = {
        "basis": placed.basis.value,
        "for_new_items": True,
        "estimated": len(rows),
        "flagged": sum(bool(row["flags"]) for row in rows),
    }
    details = {"items": rows, "link": describe_link(placed, lambda label: naming(versions[label]))}
    store_estimates(work, source, Findings(summary, details))
