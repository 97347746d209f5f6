"""Settings for real processes, whose jobs wait at a chosen moment until the test lets them go."""

import time
from contextlib import contextmanager
from importlib import import_module

from itembank.settings import *  # noqa: F403
from itembank.settings import HOME, JOB_HANDLERS

USUAL = JOB_HANDLERS
JOB_HANDLERS = dict.fromkeys(USUAL, f"{__name__}.handle")


def pause(moment):
    """The file `pause-MOMENT` asks for one pause, which lasts while `paused` exists."""
    if (wish := HOME / f"pause-{moment}").exists():
        paused = wish.rename(HOME / "paused")
        while paused.exists():
            time.sleep(0.02)


def handle(work):
    from django.db import transaction

    usual, kind = work.finishing, work.job.kind

    @contextmanager
    def finishing():
        pause(f"before-{kind}")
        with usual() as result:
            # Ahead of all that follows a commit: deleting uploads, and sending the next jobs.
            hooks = transaction.get_connection().run_on_commit
            hooks.insert(0, (set(), lambda: pause(f"after-{kind}"), False))
            yield result
            pause(f"during-{kind}")

    work.finishing = finishing
    module, _dot, name = USUAL[kind].rpartition(".")
    getattr(import_module(module), name)(work)
