"""The raw results as Markdown: a table for each database, and what misses the targets."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from benchmarks.features.sizes import SIZES

Result = dict[str, Any]
INTERFACES = ("page", "api", "command")
DATABASES = {"sqlite": "SQLite", "postgresql": "PostgreSQL"}
SLACK = 1.2  # ten times the input may cost twelve times the time
NOISE = 0.1  # seconds, below which a ratio says nothing
MOST_MEGABYTES = 4096
LEGEND = """Seconds ({clock}) by page / API / command, until the last job's result is stored. \
A dash: no such interface, or not run. Growth is the worst ratio of times from one size to the \
next, with that of the inputs in brackets. Memory is the peak of the whole process at the largest \
size, and queries are the most that any interface makes at each size."""


def report(results: list[Result], clock: str) -> str:
    """Of results for the same step, the last counts."""
    latest = {(r["database"], r["feature"], r["interface"], r["size"]): r for r in results}
    parts, misses = [LEGEND.format(clock=clock)], []
    for database, title in DATABASES.items():
        own = [result for result in latest.values() if result["database"] == database]
        steps = [result for result in own if "start" not in result]
        if steps:
            parts += [f"## {title}", _table(steps, clock)]
            misses += [f"- {title}: {miss}" for miss in _misses(steps, clock)]
        for start in (result for result in own if "start" in result):
            parts.append(
                f"A command's time leaves out the start of its process: {start['start']:.1f} s, "
                f"and {start['libraries']:.1f} s more if it needs the numerical libraries."
            )
            misses += [f"- `{name}` loads a numerical library" for name in start["heavy"]]
    return "\n\n".join([*parts, "## Missed targets", "\n".join(dict.fromkeys(misses)) or "None."])


def _by_feature(results: list[Result]) -> dict[str, list[Result]]:
    grouped = defaultdict(list)
    for result in results:
        grouped[result["feature"]].append(result)
    return grouped


def _pairs(results: list[Result]) -> Iterator[tuple[Result, Result]]:
    """One feature's successes by the same interface, each with that of the next size."""
    for interface in INTERFACES:
        own = {r["size"]: r for r in results if r["interface"] == interface and "error" not in r}
        yield from pairwise(own[size] for size in SIZES if size in own)


def _table(results: list[Result], clock: str) -> str:
    sizes = [size for size in SIZES if any(result["size"] == size for result in results)]
    rows = [["Feature", *map(str.capitalize, sizes), "Growth", "MB", "Queries"]]
    rows.append(["---"] * len(rows[0]))
    for feature, own in _by_feature(results).items():
        found = {(result["size"], result["interface"]): result for result in own}
        times = [" / ".join(_time(found.get((s, i)), clock) for i in INTERFACES) for s in sizes]
        ratios = defaultdict(list)
        for small, large in _pairs(own):
            ratios[large["size"]].append(
                (large[clock] / small[clock], large["input"] / small["input"])
            )
        growth = ["{:.1f} ({:.3g})".format(*max(ratios[size])) for size in sizes if ratios[size]]
        good = [
            ok for s in sizes if (ok := [r for r in own if r["size"] == s and "error" not in r])
        ]
        memory = str(max(result["megabytes"] for result in good[-1])) if good else ""
        queries = [str(max(result["queries"] for result in each)) for each in good]
        rows.append([feature, *times, ", ".join(growth), memory, ", ".join(queries)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _time(result: Result | None, clock: str) -> str:
    if result is None:
        return "–"
    if "error" in result:
        return "failed"
    return f"{result[clock]:.{2 if result[clock] < 1 else 1 if result[clock] < 10 else 0}f}"


def _misses(results: list[Result], clock: str) -> Iterator[str]:
    """For each feature, one line. Of each kind of miss it names the last."""
    for feature, own in _by_feature(results).items():
        found = {}
        for result in own:
            where = f"({result['size']}, {result['interface']})"
            if "error" in result:
                found[where] = f"failed {where}: {' '.join(result['error'].split())}"
            elif result["megabytes"] > MOST_MEGABYTES:
                found["memory"] = f"{result['megabytes']:,} MB {where}"
        for small, large in _pairs(own):
            where = f"({large['size']}, {large['interface']})"
            ratio, inputs = large[clock] / small[clock], large["input"] / small["input"]
            if ratio > SLACK * inputs and large[clock] > NOISE:
                found["time"] = (
                    f"{ratio:.1f} times the time for {inputs:.3g} times the input {where}"
                )
            if large["queries"] > 1.5 * small["queries"] + 10:  # a job reports progress as it goes
                found["queries"] = (
                    f"{small['queries']:,} queries become {large['queries']:,} {where}"
                )
        if found:
            yield f"{feature}: {'; '.join(found.values())}"
