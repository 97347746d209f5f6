"""Calibrations, which need the drift watch's word on what may be an anchor."""

from itembank.analyses import calibrating
from itembank.drift.anchors import unfit_to_anchor
from itembank.jobs.work import Work


def run_calibration(work: Work) -> None:
    domain = work.bank.domain(work.arguments["domain"])
    calibrating.run(work, domain, unfit_to_anchor(domain))
