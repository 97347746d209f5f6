"""Running a job so that it takes effect once, however often its message arrives."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Greatest
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from itembank import files
from itembank.accounts.actors import Actor
from itembank.banks.models import Bank
from itembank.errors import Refusal
from itembank.failures import as_refusal
from itembank.jobs.models import Job, State
from itembank.jobs.queue import Order, end, submit

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = settings.JOB_SILENCE_SECONDS / 6
REPORT_SECONDS = 0.25
NOTE_SECONDS = 1
Watcher = Callable[[float, str], None]


class Withdrawn(Exception):
    """The job was cancelled, or given to another worker."""


class Work:
    """What a handler gets. It computes first, then makes all its changes inside `finishing`."""

    def __init__(self, job: Job, watcher: Watcher | None) -> None:
        self.job = job
        self.actor = Actor(job.user)
        self.arguments: dict[str, Any] = job.arguments
        self.followers: list[Job] = []
        self.noted = 0.0
        self._watcher = watcher
        self._reported = 0.0

    @property
    def bank(self) -> Bank:
        assert self.job.bank
        return self.job.bank

    @property
    def claim(self) -> QuerySet[Job]:
        """The job's row, for as long as this attempt owns it."""
        return Job.objects.filter(pk=self.job.pk, state=State.RUNNING, attempts=self.job.attempts)

    def follow_with(self, order: Order) -> Job:
        """Call this while `finishing`. A command runs what follows its job, too."""
        job = submit(self.actor, self.bank, order, foreground=self.job.foreground)
        self.followers.append(job)
        return job

    def uploads(self) -> list[tuple[str, bytes]]:
        return [(given, files.read(stored)) for given, stored in self.job.uploads]

    def report(self, progress: float, step: str = "") -> None:
        """Cheap enough for an inner loop. This is also where a cancelled job stops."""
        if step:
            self.job.log.append(step)
        elif time.monotonic() - self._reported < REPORT_SECONDS:
            return
        self._reported = time.monotonic()
        self.job.progress = min(max(progress, self.job.progress), 1)
        if self._watcher:
            self._watcher(self.job.progress, step)
        if not self.claim.update(progress=self.job.progress, log=self.job.log):
            raise Withdrawn

    def note(self, progress: float) -> None:
        """In place of `report` where the handler may not write. The heartbeat stores it."""
        self.noted = progress

    @contextmanager
    def finishing(self) -> Iterator[dict[str, Any]]:
        """One transaction for the job's changes and its end. Yields the result, to be filled."""
        result: dict[str, Any] = {}
        with transaction.atomic():
            if not end(self.claim, State.DONE, progress=1):
                raise Withdrawn
            yield result
            Job.objects.filter(pk=self.job.pk).update(result=result)


def run(pk: int, watcher: Watcher | None = None) -> None:
    claimed = Job.objects.filter(pk=pk, state=State.QUEUED).update(
        state=State.RUNNING, attempts=F("attempts") + 1, heartbeat_at=timezone.now(), progress=0
    )
    if not claimed:
        return
    work = Work(Job.objects.get(pk=pk), watcher)
    try:
        with _heartbeat(work):
            import_string(settings.JOB_HANDLERS[work.job.kind])(work)
    except Withdrawn:
        pass
    except Refusal as refusal:
        end(work.claim, State.FAILED, error=str(refusal), result=refusal.details)
    except Exception as error:
        logger.exception("Job %s failed", pk)
        # If even this cannot be written, the job falls silent and `recover` takes it up.
        end(work.claim, State.FAILED, error=_explain(error))
    else:
        for follower in work.followers if work.job.foreground else ():
            run(follower.pk, watcher)


def _explain(error: Exception) -> str:
    if refusal := as_refusal(error):
        return str(refusal)
    return _("An unexpected error stopped the job, and nothing was changed. The log has more.")


def run_now(actor: Actor, bank: Bank, order: Order) -> dict[str, Any]:
    return finish_here(submit(actor, bank, order, foreground=True))


def finish_here(job: Job, watcher: Watcher | None = None) -> dict[str, Any]:
    """Runs a foreground job in this process and returns its result."""
    try:
        run(job.pk, watcher)
    finally:
        end(Job.objects.filter(pk=job.pk), State.CANCELLED)  # still unfinished only after Ctrl-C
    job.refresh_from_db()
    if job.state != State.DONE:
        raise Refusal(job.error or _("The job was cancelled."), **job.result)
    return job.result


@contextmanager
def _heartbeat(work: Work) -> Iterator[None]:
    stopped = threading.Event()

    def beat() -> None:
        last, stored = time.monotonic(), 0.0
        while not stopped.wait(min(NOTE_SECONDS, HEARTBEAT_SECONDS)):
            if work.noted == stored and time.monotonic() - last < HEARTBEAT_SECONDS:
                continue
            last, stored = time.monotonic(), work.noted
            with suppress(DatabaseError):
                progress = Greatest("progress", stored)
                work.claim.update(heartbeat_at=timezone.now(), progress=progress)
            connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()
