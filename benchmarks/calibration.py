"""Time calibration beside theta-irt, mirt (both from PyPI) and TAM, from arrays to estimates.

    pip install -e '.[benchmark]'
    python -m benchmarks.calibration [--workloads 2pl 3pl] [--peers mirt] [--cap 120]

Each program and setting runs in a process of its own: once to warm up, then up to `--repeats`
times, of which the fastest counts. Peers get their own input format ready-made and compute no
standard errors. All estimates are judged by one deviance, computed here on a fine grid. A ratio is
over the fastest setting of any peer that comes within 15 of the best deviance.
"""

import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.special import expit, logsumexp
from scipy.stats import norm

from benchmarks.calibration_programs import SETTINGS, WORKLOADS, simulate

SLACK = 15
TAM_SCRIPT = Path(__file__).with_name("calibration_tam.R")


@dataclass
class Result:
    program: str
    setting: str
    seconds: float
    megabytes: float
    deviance: float
    extras: float | None  # seconds for standard errors and item fit


def deviance(answers: tuple[np.ndarray, ...], a: list, d: list, c: list) -> float:
    """For P = c + (1 − c)·expit(a·θ + d) and a standard normal θ."""
    person, item, score = answers
    theta, spacing = np.linspace(-8, 8, 161, retstep=True)
    slope, intercept, guess = (np.array(values)[:, None] for values in (a, d, c))
    right = (guess + (1 - guess) * expit(slope * theta + intercept)).clip(1e-15, 1 - 1e-15)
    given = sparse.csr_array((np.ones(len(item)), (person, item + len(a) * score)))
    logs = np.log(np.vstack([1 - right, right]))[: given.shape[1]]
    return -2 * logsumexp(given @ logs + norm.logpdf(theta) + np.log(spacing), axis=1).sum()


def measure(workload: str, program: str, setting: str, options: argparse.Namespace) -> Result | str:
    """The result, or why there is none."""
    answers = simulate(workload)
    with tempfile.TemporaryDirectory() as folder:
        data, report = Path(folder, "answers"), Path(folder, "report.json")
        np.array(answers, dtype=np.int32).tofile(data)
        command = [sys.executable, "-m", "benchmarks.calibration_programs", program]
        if program == "tam":
            command = ["Rscript", str(TAM_SCRIPT)]
        command += [
            WORKLOADS[workload].model,
            setting,
            str(options.repeats),
            str(data),
            str(report),
        ]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, start_new_session=True)
        try:
            failure = f"failed with status {process.wait(options.cap)}"
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            failure = f"not finished in {options.cap:g} s"
        if not report.exists():
            return failure
        found = json.loads(report.read_text())
    judged = deviance(answers, found["a"], found["d"], found["c"])
    return Result(
        program, setting, found["seconds"], found["megabytes"], judged, found.get("extras")
    )


def compare(workload: str, programs: list[str], options: argparse.Namespace) -> None:
    print(f"\n## {WORKLOADS[workload].title}\n")
    print("| Program | Setting | Seconds | Peak MB | Deviance |\n|---|---|--:|--:|--:|")
    results = []
    for program in programs:
        for setting in SETTINGS[program]:
            result = measure(workload, program, setting, options)
            if isinstance(result, str):
                # The later settings have as many nodes or more, and would each use up the cap.
                print(f"| {program} | {setting} | {result} | | |", flush=True)
                break
            results.append(result)
            figures = f"{result.seconds:.4f} | {result.megabytes:.0f} | {result.deviance:.2f}"
            print(f"| {program} | {setting} | {figures} |", flush=True)
    summarise(results)


def summarise(results: list[Result]) -> None:
    ours, *peers = results
    print(f"\nStandard errors and item fit take {(ours.extras or 0) / ours.seconds:.1f}× the fit.")
    best = np.nanmin([result.deviance for result in results])
    close = [peer for peer in peers if peer.deviance <= best + SLACK]
    for title, candidates in (f"within {SLACK} of the best", close), ("at any deviance", peers):
        if candidates:
            peer = min(candidates, key=lambda result: result.seconds)
            print(
                f"{peer.seconds / ours.seconds:.1f}× the fastest peer {title}: {peer.program} "
                f"({peer.setting}), whose deviance is ours {peer.deviance - ours.deviance:+.2f}."
            )


def main() -> None:
    installed = {
        "theta": find_spec("theta"),
        "mirt": find_spec("mirt"),
        "tam": shutil.which("Rscript"),
    }
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=list(WORKLOADS))
    parser.add_argument("--peers", nargs="*", choices=installed, default=list(installed))
    parser.add_argument("--repeats", type=int, default=5, help="timed runs; slow fits get fewer")
    parser.add_argument("--cap", type=float, default=60, help="seconds for each setting's process")
    options = parser.parse_args()
    for peer in options.peers:
        if not installed[peer]:
            print(f"{peer} is not installed, and is left out.")
    for workload in options.workloads:
        compare(workload, ["itembank", *filter(installed.get, options.peers)], options)


if __name__ == "__main__":
    main()
