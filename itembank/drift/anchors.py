from itembank.analyses.anchors import Unfit
from itembank.banks.models import Domain
from itembank.drift.watch import assess
from itembank.reviews.tasks import ALARM, pending_tasks


def unfit_to_anchor(domain: Domain) -> Unfit:
    """An item that is only on watch keeps all its answers: picking the months in which it happened
    to look different would exaggerate the change. Creep may have begun before the adopted value's
    own answers, but a new value never goes back behind those.
    """
    assessment = assess(domain)
    unfit: dict[int, str | None] = {}
    for pk, found in assessment.report.items.items():
        acceptance = assessment.standings[pk].acceptance
        if found.status == "drifted":
            unfit[pk] = found.since
        elif not found.may_anchor:
            unfit[pk] = acceptance.since if acceptance else None
    for alarm in pending_tasks(domain.bank).filter(kind=ALARM, version__item__domain=domain):
        if alarm.evidence == assessment.standings[alarm.version_id].evidence_key:
            unfit[alarm.version_id] = unfit.get(alarm.version_id) or alarm.details["since"]
    accepted = {pk for pk, standing in assessment.standings.items() if standing.acceptance}
    since = {
        pk: month and max(month, assessment.standings[pk].first_month)
        for pk, month in unfit.items()
    }
    return Unfit(since, accepted)
