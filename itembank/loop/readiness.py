"""Everything to look at before a release is frozen."""

from dataclasses import dataclass, field
from typing import Any, Literal

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from itembank.banks.models import Bank
from itembank.errors import Refusal
from itembank.items import rights
from itembank.items.lookup import versions_of
from itembank.loop.pool_health import health_of
from itembank.pools.recipes import Recipe, Selection
from itembank.reviews.tasks import ALARM, pending_tasks

GOOD_RELIABILITY = 0.8
HIGH_EXPOSURE = 0.5
FEW_ANSWERS = 100
EXAMINEES = 2000


@dataclass(frozen=True)
class Check:
    """Only "bad" stops the release. `ids` are the items that it is about."""

    name: str
    title: str
    tone: Literal["good", "warn", "bad"]
    text: str
    ids: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Readiness:
    items: list[str]
    left_out: list[dict[str, Any]]
    checks: list[Check]

    @property
    def ready(self) -> bool:
        return all(check.tone != "bad" for check in self.checks)


def check_release(recipe: Recipe) -> Readiness:
    selection = recipe.select()
    checks = [
        _approval(selection),
        _rights(recipe, selection),
        _parameters(recipe, selection),
        alarms_among(recipe.domain.bank, list(map(str, selection.versions))),
        blueprint := _blueprint(recipe, selection),
    ]
    if blueprint.tone != "bad" and recipe.adaptive:
        checks += [_health(recipe, selection), *_simulated(recipe, selection)]
        if recipe.cat_settings.pretest_slots:
            checks.append(_pretest(recipe, selection))
    return Readiness(list(map(str, selection.versions)), selection.left_out, checks)


def _verdict(name: str, title: str, fine: str, *findings: tuple[str, list[str]]) -> Check:
    """A finding is a sentence with a place for the count, and its items."""
    found = [(text.format(count=len(ids)), ids) for text, ids in findings if ids]
    if not found:
        return Check(name, title, "good", fine)
    ids = list(dict.fromkeys(id for _text, ids in found for id in ids))
    return Check(name, title, "warn", " ".join(text for text, _ids in found), ids)


def _left_out(selection: Selection, code: str) -> list[str]:
    return [entry["id"] for entry in selection.left_out if entry["code"].startswith(code)]


def _approval(selection: Selection) -> Check:
    return _verdict(
        "approval",
        _("Approval"),
        _("No item is waiting for approval."),
        (_("Left out as not approved: {count}."), _left_out(selection, "unapproved")),
        (
            _("Going out as approved, though a later version exists: {count}."),
            [str(version) for version in selection.versions if not version.is_latest],
        ),
    )


def _rights(recipe: Recipe, selection: Selection) -> Check:
    bank = recipe.domain.bank
    in_domain = versions_of(bank).filter(item__domain=recipe.domain)
    ending = set(rights.with_ending_rights(in_domain, bank).values_list("pk", flat=True))
    return _verdict(
        "rights",
        _("Rights"),
        _("No rights stand in the way, and none end soon."),
        (_("Left out for their rights: {count}."), _left_out(selection, "rights")),
        (
            _("With rights that end soon: {count}."),
            [str(v) for v in selection.versions if v.pk in ending],
        ),
    )


def _parameters(recipe: Recipe, selection: Selection) -> Check:
    few = _("Calibrated on fewer than {least} answers: {{count}}.").format(least=FEW_ANSWERS)
    return _verdict(
        "parameters",
        _("Parameters"),
        _("No item is held back for lack of parameters."),
        (_("Left out as not calibrated: {count}."), _left_out(selection, "uncalibrated")),
        (
            _("Going out without parameters: {count}."),
            [str(v) for v, r in selection.taken if not (r or recipe.adaptive)],
        ),
        (few, [str(v) for v, r in selection.taken if r and r.n and r.n < FEW_ANSWERS]),
    )


def alarms_among(bank: Bank, ids: list[str]) -> Check:
    alarms = pending_tasks(bank).filter(kind=ALARM)
    drifted = set(alarms.values_list("version__structured_id", flat=True))
    return _verdict(
        "drift",
        _("Drift"),
        _("No item has an open drift alarm."),
        (
            _("With an open alarm, so their parameters may be out of date: {count}."),
            [id for id in ids if id in drifted],
        ),
    )


def _blueprint(recipe: Recipe, selection: Selection) -> Check:
    name, title = "blueprint", _("Blueprint")
    try:
        recipe.check(selection)
    except Refusal as refusal:
        return Check(name, title, "bad", str(refusal))
    if recipe.blueprint:
        return Check(name, title, "good", _("A test can meet it, with enemies kept apart."))
    count, length = len(recipe.scored(selection)), recipe.cat_settings.max_length
    if recipe.adaptive and count < length:
        text = ngettext(
            "A test is to have {length} items, and the pool has {count} item.",
            "A test is to have {length} items, and the pool has {count} items.",
            count,
        )
        return Check(name, title, "warn", text.format(length=length, count=count))
    return Check(name, title, "good", _("None is set."))


def _health(recipe: Recipe, selection: Selection) -> Check:
    rules = [
        rule for rule in health_of(recipe.domain, selection.versions) if rule.is_met is not None
    ]
    failed = [rule for rule in rules if not rule.is_met]
    text = " ".join(rule.text for rule in failed or rules)
    return Check("health", _("Pool health"), "warn" if failed else "good", text)


def _simulated(recipe: Recipe, selection: Selection) -> list[Check]:
    from numpy.random import default_rng

    from itembank.pools.adaptive import AdaptiveTest

    name, title = "precision", _("Simulated precision")
    try:
        test = AdaptiveTest.of(recipe, selection)
    except Refusal as refusal:
        return [Check(name, title, "bad", str(refusal))]
    _engine, found = test.simulate(test.tune(), EXAMINEES, default_rng(1))
    text = _(
        "Reliability {reliability:.2f}, where {good} or more is good. The standard error is "
        "{mean_se:.2f} after {mean_length:.0f} items (N = {examinees:,})."
    ).format(good=GOOD_RELIABILITY, **vars(found))
    notes = list(test.notes(found))
    good = found.reliability >= GOOD_RELIABILITY and not notes
    precision = Check(name, title, "good" if good else "warn", " ".join([text, *notes]))
    return [precision, _exposure(found.max_exposure)]


def _exposure(highest: float) -> Check:
    name, title = "exposure", _("Exposure")
    text = _("The most used item is in {share:.0%} of the tests.").format(share=highest)
    if highest <= HIGH_EXPOSURE:
        return Check(name, title, "good", text)
    advice = _("If items must stay secret, shorten the test or give a saved pool exposure control.")
    return Check(name, title, "warn", f"{text} {advice}")


def _pretest(recipe: Recipe, selection: Selection) -> Check:
    name, title = "pretest", _("Pretest")
    if not (ids := [str(version) for version, record in selection.taken if not record]):
        return Check(name, title, "warn", _("No approved item awaits calibration."))
    persons = FEW_ANSWERS * len(ids) // min(recipe.cat_settings.pretest_slots, len(ids))
    text = _(
        "Uncalibrated items for the pretest slots: {count}. About {persons:,} tests of full length "
        "give each of them {answers} answers."
    ).format(count=len(ids), persons=persons, answers=FEW_ANSWERS)
    return Check(name, title, "good", text, ids)
