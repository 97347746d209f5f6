"""One pass through the features, at one size on one database."""

import re
import shutil
from argparse import Namespace
from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from benchmarks.features import measuring
from benchmarks.features.feature import Feature
from benchmarks.features.inputs import write_inputs
from benchmarks.features.installation import Installation
from benchmarks.features.measuring import Result, apart
from benchmarks.features.sizes import SIZES
from benchmarks.features.table import Facts, features

START = "Process start"


def run_size(installation: Installation, name: str, options: Namespace) -> Iterator[Result]:
    size, inputs, out = SIZES[name], _inputs(name, options), options.folder / "out"
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir()
    installation.clear()
    token = _surely(apart(measuring.set_up))["token"]

    def measure(index: int, interface: str) -> Result:
        feature = listed[index]
        if not feature.from_empty:
            feature = features(Facts.look_up(size, inputs, out))[index]
        return measuring.measure(feature, interface, token)

    listed = features(Facts(size, inputs, out))
    chosen = {index for index, feature in enumerate(listed) if _is_chosen(feature.name, options)}
    for index, feature in enumerate(listed[: max(chosen, default=-1) + 1]):
        timed = _interfaces(feature, options, once=name in options.once) if index in chosen else []
        preparing = ["command" if feature.command else "api"] if feature.needed else []
        interfaces = timed or preparing
        for interface in interfaces:
            # All interfaces meet the same state, and the last one's changes stay.
            stays = not feature.adds or interface == interfaces[-1]
            undone = feature.undone or feature.from_empty or not stays
            with installation.scratch(feature.from_empty) if undone else nullcontext():
                result = apart(partial(measure, index, interface), options.limit)
                installation.disconnect()
            if timed or "error" in result:
                amount = getattr(size, feature.grows)
                yield {"feature": feature.name, "interface": interface, "input": amount} | result
        if feature.needed and feature.long:
            _surely(apart(measuring.update_statistics))
    if name in ("tiny", "usual") and _is_chosen(START, options):
        yield {"feature": START, "interface": "command"} | apart(measuring.process_start)


def _is_chosen(name: str, options: Namespace) -> bool:
    left_out = options.without and re.search(options.without, name, re.I)
    return bool(re.search(options.features, name, re.I)) and not left_out


def _interfaces(feature: Feature, options: Namespace, once: bool) -> list[str]:
    interfaces = [name for name in options.interfaces if getattr(feature, name)]
    return interfaces[-1:] if once and feature.long else interfaces


def _inputs(name: str, options: Namespace) -> Path:
    folder = options.folder / f"inputs-{name}-{options.seed}"
    if not folder.exists():
        (unfinished := options.folder / "unfinished").mkdir(exist_ok=True)
        _surely(apart(partial(write_inputs, unfinished, SIZES[name], options.seed)))
        unfinished.rename(folder)
    return folder


def _surely(result: Result) -> Result:
    if "error" in result:
        raise RuntimeError(result["error"])
    return result
