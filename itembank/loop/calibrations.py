"""Calibrations, which need the drift watch's word on what may be an anchor."""

from itembank.analyses import calibrating
from itembank.analyses.adoption import obstacle, proposals
from itembank.analyses.anchors import Unfit
from itembank.analyses.orders import has_scale
from itembank.analyses.runs import storing
from itembank.drift.decisions import record_decision
from itembank.drift.models import Action
from itembank.errors import Refusal
from itembank.items.lookup import find_version
from itembank.items.models import ItemVersion
from itembank.jobs.work import Work


def run_calibration(work: Work) -> None:
    domain = work.bank.domain(work.arguments["domain"])
    off_scale = work.arguments["free"] and not work.arguments["link"]
    decision = work.arguments.pop("decision", None)  # no setting: repeating a run decides nothing
    unfit = Unfit()
    if has_scale(domain) and not off_scale:
        from itembank.drift.anchors import unfit_to_anchor

        unfit = unfit_to_anchor(domain)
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
