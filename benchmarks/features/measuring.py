"""Each step runs in a process of its own, forked from one that is warm like a server."""

import gc
import multiprocessing
import os
import pkgutil
import re
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection
from django.template.loader import get_template
from django.urls import reverse

from benchmarks.features.feature import Feature, Step
from benchmarks.features.interfaces import BANK, Api, Browser, Failure, command, complaint
from itembank.accounts.actors import OPERATOR
from itembank.accounts.models import User
from itembank.accounts.tokens import create_token
from itembank.banks.administration import configure, create_bank, set_roles
from itembank.items.models import FieldKind
from itembank.jobs.models import Job, State

Result = dict[str, Any]
QUICK = 0.3  # seconds; a reading step that takes less is timed again, with the caches filled
LISTING = ("banks", "items", "tasks", "rights", "runs", "pools", "simulations")
NUMERICAL = {"numpy", "scipy", "polars", "matplotlib"}


def warm_up() -> None:
    """Loads all code and templates. It computes nothing, since threads do not survive a fork."""
    for package in map(import_module, ("calibration", "exports", "itembank")):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not module.name.endswith(("__main__", "wsgi", "_process")):
                import_module(module.name)
    for folder in map(Path, settings.TEMPLATES[0]["DIRS"]):
        for path in folder.rglob("*.html"):
            get_template(str(path.relative_to(folder)))
    reverse("home")
    gc.set_threshold(50_000)  # as the `itembank` command does
    gc.freeze()


def apart(work: Callable[[], Result | None], limit: float | None = None) -> Result:
    """The result of `work` in a child process, or an `error`."""
    receiver, sender = multiprocessing.Pipe(duplex=False)

    def child() -> None:
        os.setpgrp()
        try:
            sender.send(work() or {})
        except Exception as error:
            sender.send({"error": f"{type(error).__name__}: {error}"[:400]})
        connection.close()

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    sender.close()
    try:
        if not receiver.poll(limit):
            return {"error": f"Stopped after {limit:.0f} s"}
        result = receiver.recv()
        process.join()
        return result
    except EOFError:
        return {"error": "The process died"}
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.join()


def set_up() -> Result:
    command("banks")  # which creates the tables
    bank = create_bank(OPERATOR, BANK)
    pattern = bank.id_pattern.replace(":03", ":06")
    bank = configure(OPERATOR, bank, {"self_approval": True}, id_pattern=pattern)
    bank.custom_fields.create(name="Year", kind=FieldKind.NUMBER)
    user = User.objects.create(username="maintainer")
    set_roles(OPERATOR, bank, user, ["maintainer"])
    return {"token": create_token(OPERATOR, user, "benchmark")}


def client_for(interface: str, token: str) -> Browser | Api | None:
    """It has made one request, so that the middleware is loaded."""
    if interface == "command":
        return None
    client = Api(token) if interface == "api" else Browser(User.objects.get())
    client.get("tags/" if interface == "api" else "/notices/")
    return client


def measure(feature: Feature, interface: str, token: str) -> Result:
    step, client = getattr(feature, interface), client_for(interface, token)
    rows, least = feature.adds or (Job.objects.none(), 0)
    before = 0 if feature.from_empty else rows.count()
    jobs = [] if feature.from_empty else list(Job.objects.values_list("pk", flat=True))
    answer, result = timed(step, client)
    if not feature.adds and result["wall"] < QUICK:
        answer, result = timed(step, client)
    if not feature.from_empty and (
        job := Job.objects.exclude(pk__in=jobs).exclude(state=State.DONE).first()
    ):
        raise Failure(f"The job “{job}” is {job.state}. {job.error}")
    if (added := rows.count() - before) < least:
        raise Failure(f"{added} rows added, not {least}. {complaint(answer)}")
    if not re.search(feature.shows.encode(), answer):
        raise Failure(f"The answer lacks “{feature.shows}”. {complaint(answer)}")
    return result


def timed(step: Step, client: Browser | Api | None) -> tuple[bytes, Result]:
    """Processor time and memory include LibreOffice's, but not the PostgreSQL server's."""
    queries = 0

    def count(execute: Callable[..., Any], *arguments: Any) -> Any:
        nonlocal queries
        queries += 1
        return execute(*arguments)

    wall, cpu = time.perf_counter(), _usage()[0]
    with connection.execute_wrapper(count):
        answer = step(client)
    wall, (spent, peak) = time.perf_counter() - wall, _usage()
    return answer, {"wall": wall, "cpu": spent - cpu, "megabytes": peak, "queries": queries}


def _usage() -> tuple[float, int]:
    both = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    return sum(u.ru_utime + u.ru_stime for u in both), max(u.ru_maxrss for u in both) // 1024


def update_statistics() -> None:
    """As autovacuum would within a minute of a large change."""
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")


def process_start() -> Result:
    """What the times of commands leave out, and which listing commands load too much."""

    def python(*arguments: str) -> tuple[float, str]:
        start = time.perf_counter()
        done = subprocess.run([sys.executable, *arguments], capture_output=True, check=True)
        return time.perf_counter() - start, done.stderr.decode()

    heavy = []
    for name in LISTING:
        _, log = python("-X", "importtime", "-m", "itembank", name, *[BANK] * (name != "banks"))
        if NUMERICAL & {line.rpartition("|")[2].strip() for line in log.splitlines()}:
            heavy.append(name)
    start = python("-m", "itembank", "banks")[0]
    libraries = python("-c", "import polars, scipy.optimize, scipy.sparse, scipy.special")[0]
    return {"start": start, "libraries": libraries, "heavy": heavy}
