"""Making a run's estimates the current parameters."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from django.db import transaction
from django.utils.translation import gettext as _

from itembank import rows
from itembank.accounts.actors import Actor
from itembank.analyses.flags import MISKEY
from itembank.analyses.models import WITH_ESTIMATES, AdoptedEstimate, Basis, Kind, Run
from itembank.analyses.orders import has_scale, must_be_linked
from itembank.analyses.runs import Row, is_stale
from itembank.banks.permissions import Can, require
from itembank.errors import Refusal
from itembank.items.models import ItemVersion, Status
from itembank.parameters import history
from itembank.parameters.models import ParameterRecord, Scale
from itembank.reviews.models import Task
from itembank.reviews.tasks import ALARM, pending_tasks, settle

VALUES = (
    *("model", "a", "b", "c", "steps", "se_a", "se_b", "se_c", "se_steps", "covariance_ab"),
    *("n", "batches", "since"),
)
# Such estimates are adopted only when a person names them.
DOUBTFUL = ("few_answers", "imprecise", "drifting", "change_accepted")


@dataclass(frozen=True)
class Proposal:
    """An estimate beside the parameters that it would replace."""

    row: Row
    version: ItemVersion
    old: ParameterRecord | None
    new: ParameterRecord | None
    adopted: bool  # `old` is this very estimate
    obstacle: str  # why it cannot be adopted
    doubt: str  # why it is adopted only by name
    alarmed: bool  # adopting it ends a drift alarm

    @property
    def is_open(self) -> bool:
        return not (self.adopted or self.obstacle)

    @property
    def recommended(self) -> bool:
        return self.is_open and not self.doubt

    @property
    def change(self) -> float | None:
        return self.new.b - self.old.b if self.new and self.old and not self.adopted else None


def flaw(run: Run) -> str:
    """Why nothing should be built on the run, if that is so."""
    if not run.summary.get("converged", True):
        return _(
            "The estimation did not converge, so its result cannot be used. "
            "Try a simpler model, the priors or more answers."
        )
    if is_stale(run):
        message = _("Run {number} is stale: its answers are scored differently now. Run it again.")
        return message.format(number=run.pk)
    return ""


def obstacle(run: Run) -> str:
    """Why nothing of the run can be adopted, if that is so."""
    if why := flaw(run):
        return why
    if run.kind in WITH_ESTIMATES and run.domain and has_scale(run.domain):
        if run.basis == Basis.FREE:
            return must_be_linked()
        if run.basis == Basis.FIRST and not run.adopted.exists():
            return _(
                "The domain got its scale after this run was made, so the run is not on it. "
                "Run it again, or link it to the scale."
            )
    return ""


def is_on_scale(run: Run) -> bool:
    return run.basis in (Basis.ANCHORED, Basis.LINKED) or run.adopted.exists()


def proposals(run: Run) -> list[Proposal]:
    """One for each item that is not an anchor."""
    estimates = [row for row in run.details["items"] if not row["anchor"]]
    named = ItemVersion.objects.filter(
        item__domain=run.domain, structured_id__among=[row["id"] for row in estimates]
    )
    versions = {each.structured_id: each for each in named.select_related("item").defer("data")}
    current = history.current_records(versions.values())
    tasks = pending_tasks(run.bank).filter(kind__in=(MISKEY, ALARM))
    pending = set(tasks.values_list("version", "kind"))
    ours = set(run.adopted.values_list("record", flat=True))
    origin, found = str(run), []
    for row in estimates:
        if (version := versions.get(row["id"])) is None:
            continue
        old, new = current.get(version.pk), None
        reasons = dict(zip(row["flags"], row["reasons"], strict=True))
        if row["b"] is None:
            fault = " ".join(reasons.values())
        else:
            new = ParameterRecord(version=version, origin=origin, **{k: row[k] for k in VALUES})
            fault = history.fault_in(new, version.max_score) or ""
        if version.status == Status.RETIRED:
            fault = _("This version is retired.")
        doubts = [reasons[flag] for flag in DOUBTFUL if flag in reasons]
        if (version.pk, MISKEY) in pending:
            doubts.insert(0, _("Its key is in question. Correct it, or close the item's task."))
        if old and run.summary["for_new_items"]:
            doubts.append(_("It has parameters already."))
        elif old and old.created_at > run.started_at and old.pk not in ours:
            doubts.append(_("It was given other parameters after this run."))
        adopted = old is not None and old.pk in ours
        alarmed = (version.pk, ALARM) in pending
        found.append(Proposal(row, version, old, new, adopted, fault, " ".join(doubts), alarmed))
    return found


@transaction.atomic
def adopt_run(actor: Actor, run: Run, only: Sequence[str] | None = None, reason: str = "") -> Row:
    """Adopts the items whose IDs are in `only`, or else all that give no cause for doubt."""
    require(actor, run.bank, Can.MAINTAIN)
    run.bank.lock()
    if run.kind not in (*WITH_ESTIMATES, Kind.POSITIONS):
        raise Refusal(_("Run {number} has nothing to adopt.").format(number=run.pk))
    if why := obstacle(run):
        raise Refusal(why)
    if run.kind == Kind.POSITIONS:
        return _adopt_position_effects(actor, run)
    waiting = [proposal for proposal in proposals(run) if not proposal.adopted]
    chosen = [p for p in waiting if p.recommended] if only is None else _named(waiting, only)
    records = [proposal.new for proposal in chosen if proposal.new]
    population = run.summary.get("mean", 0.0), run.summary.get("variance", 1.0)
    history.adopt(actor, run.bank, records, reason=reason, population=population)
    rows.insert(AdoptedEstimate, "record", ((record.pk,) for record in records), run=run)
    taken = {proposal.version.pk for proposal in chosen}
    alarms = Task.objects.filter(kind=ALARM, version__among=taken)
    settle(actor, alarms, _("New parameters were adopted."))
    return {
        "adopted": [proposal.row["id"] for proposal in chosen],
        "not_adopted": [
            {"id": p.row["id"], "source_id": p.row["source_id"], "reason": p.obstacle or p.doubt}
            for p in waiting
            if not p.recommended and p.version.pk not in taken
        ],
    }


def _named(waiting: Sequence[Proposal], names: Sequence[str]) -> list[Proposal]:
    by_name = {p.row["source_id"]: p for p in waiting} | {p.row["id"]: p for p in waiting}
    chosen = {}
    for name in names:
        proposal = by_name.get(name) or by_name.get(name.upper())
        if proposal is None:
            raise Refusal(
                _(
                    "{id} has no estimate to adopt: it is an anchor, is adopted already or is "
                    "not in this run."
                ).format(id=name)
            )
        if proposal.obstacle:
            raise Refusal(f"{proposal.version.label}: {proposal.obstacle}")
        chosen[proposal.version.pk] = proposal
    return list(chosen.values())


def _adopt_position_effects(actor: Actor, run: Run) -> Row:
    slopes = {row["id"]: row["a"] for row in run.details["items"]}
    banked = ParameterRecord.objects.filter(
        version__item__domain=run.domain, adoptions__is_current=True
    ).values_list("version__structured_id", "a")
    common = [(slopes[name], a) for name, a in banked if name in slopes]
    if not common:
        raise Refusal(_("Calibrate these items and adopt their parameters first."))
    # The run has a unit of its own wherever it or the scale has free slopes.
    own, theirs = map(fmean, zip(*common, strict=True))
    effects = [[b["first"], b["last"], b["effect"] * own / theirs] for b in run.details["bands"]]
    history.update_scale(actor, Scale.objects.get(domain=run.domain), position_effects=effects)
    return {"position_effects": effects}
