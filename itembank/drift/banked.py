"""Each item's adopted value, and which answers are no news to it."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from calibration import drift
from itembank.banks.models import Domain
from itembank.drift.models import Action, Decision
from itembank.parameters.curves import errors_of, item_of
from itembank.parameters.models import Adoption, ParameterRecord
from itembank.responses.lookup import undated_opening
from itembank.responses.models import Batch
from itembank.reviews.models import Task
from itembank.reviews.tasks import ALARM


@dataclass(frozen=True)
class Standing:
    record: ParameterRecord
    known_batches: frozenset[int]
    first_month: str  # of the answers that the value was estimated from; empty if not known
    first: ParameterRecord | None  # creep across recalibrations is measured from here
    acceptance: Decision | None

    @property
    def evidence_key(self) -> str:
        """An alarm that was decided stays so until this changes."""
        return f"record {self.record.pk}, acceptance {self.acceptance.pk if self.acceptance else 0}"

    def banked(self, sources: frozenset[str]) -> drift.Banked:
        accepted, first = self.acceptance, self.first
        return drift.Banked(
            item_of(self.record),
            errors_of(self.record),
            self.record.n,
            sources=sources,
            through=_month_before(self.first_month) if self.first_month else None,
            accepted=drift.Accepted(accepted.since, accepted.through) if accepted else None,
            first=drift.Banked(item_of(first), errors_of(first), first.n) if first else None,
        )


def standings_in(domain: Domain, batches: list[Batch]) -> dict[int, Standing]:
    """By version ID. Retired versions stay in, as they link the months in which they were used."""
    histories: dict[int, list[Adoption]] = defaultdict(list)
    adoptions = Adoption.objects.filter(version__item__domain=domain).select_related("record")
    for adoption in adoptions.order_by("pk"):
        histories[adoption.version_id].append(adoption)
    decided = list(Decision.objects.filter(version__item__domain=domain))
    decisions = {each.version_id: each for each in decided}
    acceptances = {each.version_id: each for each in decided if each.action == Action.ACCEPT}
    starts = {batch.pk: batch.first_date for batch in batches}
    opening = {batch.pk for batch in undated_opening(batches)}
    alarms = _alarm_times(domain)
    standings = {}
    for pk, history in histories.items():
        current, decision = history[-1], decisions.get(pk)
        record = current.record
        known = frozenset(record.batches)
        if not known and len(history) > 1:  # imported in place of an earlier value
            known = frozenset(batch.pk for batch in batches if batch.created_at < current.at)
        # To adopt a value after an alarm is to decide on it.
        seen = [at for at in alarms[pk] if at < current.at] + ([decision.at] if decision else [])
        undecided = [each for each in history[:-1] if all(each.at > at for at in seen)]
        acceptance = acceptances.get(pk)
        standings[pk] = Standing(
            record,
            known | opening.intersection(history[0].record.batches),
            _first_month(record, starts, opening),
            first=undecided[0].record if undecided else None,
            acceptance=acceptance if acceptance and acceptance.at > current.at else None,
        )
    return standings


def _alarm_times(domain: Domain) -> dict[int, list[datetime]]:
    times = defaultdict(list)
    alarms = Task.objects.filter(kind=ALARM, version__item__domain=domain)
    for pk, at in alarms.values_list("version", "opened_at"):
        times[pk].append(at)
    return times


def _first_month(record: ParameterRecord, starts: dict[int, date], opening: set[int]) -> str:
    used = [starts[pk] for pk in record.batches if pk in starts]
    if not used or opening.intersection(record.batches):
        return record.since
    return max(record.since, min(used).isoformat()[:7])


def _month_before(month: str) -> str:
    return (date.fromisoformat(f"{month}-01") - timedelta(days=1)).isoformat()[:7]
