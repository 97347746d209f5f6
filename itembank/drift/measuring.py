"""Each month's answers are measured once. A later check reads only what is new."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

import msgspec
import polars as pl

from calibration import Item, Responses, drift
from itembank.analyses.answers import once_each
from itembank.analyses.linking import effect_of_position
from itembank.banks.models import Domain
from itembank.checksums import checksum
from itembank.drift.banked import Standing
from itembank.drift.lookup import key_corrections, position_effects_in
from itembank.drift.models import Measurement
from itembank.parameters.curves import item_of
from itembank.responses.models import Batch, BatchItem
from itembank.responses.scoring import score_batches

# Smaller batches of a month are measured together: a delivery system may post every test singly.
COHORT_OF_ITS_OWN = 200
ANSWERS_READ_AT_ONCE, BATCHES_READ_AT_ONCE = 1_000_000, 1000
ANSWERS = pl.Schema(
    dict.fromkeys(("batch", "examinee", "version"), pl.Int64)
    | {"score": pl.Int8, "effect": pl.Float64, "month": pl.Date}
)


@dataclass(frozen=True)
class Cohort:
    """Batches whose answers in one month are measured together."""

    period: str
    batches: tuple[Batch, ...]
    source: str

    def is_known_to(self, standing: Standing) -> bool:
        return self.batches[0].pk in standing.known_batches

    def is_news_to(self, standing: Standing) -> bool:
        return not self.is_known_to(standing) and self.period >= standing.first_month


def cohorts_of(
    domain: Domain, batches: list[Batch], standings: Mapping[int, Standing]
) -> list[Cohort]:
    """No cohort mixes batches that an adopted value came from with batches that are new to it."""
    used_together = list({standing.known_batches for standing in standings.values()})
    grouped: dict[tuple[str, object], list[Batch]] = defaultdict(list)
    for batch in batches:
        alone = batch.persons >= COHORT_OF_ITS_OWN * len(periods := _periods(batch))
        company = batch.pk if alone else tuple(batch.pk in used for used in used_together)
        for period in periods:
            grouped[period, company].append(batch)
    rescored = _corrections_by_batch(domain)
    rules = [domain.bank.rules.omission_seconds, *position_effects_in(domain)]
    return [
        Cohort(
            period,
            tuple(members),
            checksum([period, *rules, sorted((b.checksum, rescored[b.pk]) for b in members)]),
        )
        for (period, _company), members in grouped.items()
    ]


def evidence_of(
    domain: Domain,
    cohorts: list[Cohort],
    standings: Mapping[int, Standing],
    report: Callable[[float], None],
) -> dict[str, list[drift.Evidence]]:
    items = {pk: item_of(standing.record) for pk, standing in standings.items()}
    stored = Measurement.objects.filter(domain=domain)
    evidence = {
        source: msgspec.msgpack.decode(data, type=drift.Evidence)
        for source, data in stored.values_list("source", "evidence")
    }
    missing = [c for c in cohorts if _needs_measuring(c, evidence.get(c.source), items, standings)]
    answers = _MonthlyAnswers(domain, missing)
    for done, cohort in enumerate(missing):
        report(done / len(missing))
        responses, effects = answers.take(cohort)
        evidence[cohort.source] = drift.measure(responses, items, cohort.source, effects)
        data = msgspec.msgpack.encode(evidence[cohort.source])
        stored.update_or_create(domain=domain, source=cohort.source, defaults={"evidence": data})
    stored.filter(source__among=evidence.keys() - {cohort.source for cohort in cohorts}).delete()
    periods = defaultdict(list)
    for cohort in cohorts:
        periods[cohort.period].append(evidence[cohort.source])
    return periods


def _needs_measuring(
    cohort: Cohort,
    evidence: drift.Evidence | None,
    items: Mapping[int, Item],
    standings: Mapping[int, Standing],
) -> bool:
    return evidence is None or any(
        cohort.is_news_to(standings[int(pk)]) for pk in evidence.outdated(items)
    )


class _MonthlyAnswers:
    """Reads each batch once, however many months it spans, and small ones many at a time."""

    def __init__(self, domain: Domain, cohorts: list[Cohort]) -> None:
        self._domain, self._bands = domain, position_effects_in(domain)
        self._unread = {batch.pk: batch for cohort in cohorts for batch in cohort.batches}
        self._parts: dict[tuple[Any, ...], pl.DataFrame] = {}

    def take(self, cohort: Cohort) -> tuple[Responses, dict[int, float]]:
        """With each item's mean position effect."""
        while any(batch.pk in self._unread for batch in cohort.batches):
            self._read_on()
        month = date.fromisoformat(f"{cohort.period}-01")
        parts = [self._parts.pop((batch.pk, month), None) for batch in cohort.batches]
        frame = pl.concat([pl.DataFrame(schema=ANSWERS), *(p for p in parts if p is not None)])
        effects = dict(frame.group_by("version").agg(pl.mean("effect")).iter_rows())
        person = frame.select(pl.struct("batch", "examinee").rank("dense")).to_series()
        return Responses.from_long(person, frame["version"], frame["score"]), effects

    def _read_on(self) -> None:
        batches: list[Batch] = []
        size = 0
        while self._unread and size < ANSWERS_READ_AT_ONCE and len(batches) < BATCHES_READ_AT_ONCE:
            batches.append(self._unread.pop(next(iter(self._unread))))
            size += batches[-1].responses
        scored = score_batches(batches, self._domain, columns=("date", "position"))
        frame = once_each(scored.frame, scored.versions).drop_nulls("score")
        frame = frame.select(
            *("batch", "examinee", "version", "score"),
            effect=effect_of_position(self._bands) if self._bands else 0.0,
            month=pl.col("date").dt.month_start(),
        )
        self._parts |= frame.cast(ANSWERS).partition_by("batch", "month", as_dict=True)


def _periods(batch: Batch) -> list[str]:
    first, last = (12 * day.year + day.month - 1 for day in (batch.first_date, batch.last_date))
    return [f"{month // 12:04}-{month % 12 + 1:02}" for month in range(first, last + 1)]


def _corrections_by_batch(domain: Domain) -> dict[int, list[int]]:
    corrections = key_corrections(domain).order_by("pk")
    last = {(each.item_id, each.edition): each.pk for each in corrections}
    answered = BatchItem.objects.filter(version__item__in=corrections.values("item"))
    found = defaultdict(list)
    rows = answered.order_by("pk").values_list("batch", "version__item", "version__edition")
    for batch, item, edition in rows:
        if (item, edition) in last:
            found[batch].append(last[item, edition])
    return found
