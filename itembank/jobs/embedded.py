"""The Celery workers and their timer as threads of the server, for installations with no broker."""

import threading
import time

from django.conf import settings
from django.db import connection

from itembank.celery import app, new_app
from itembank.jobs import queue


def start() -> None:
    """The caller makes sure that no other server uses this data folder."""
    # Celery chooses queues for a whole app, so each worker has its own.
    workers = [
        new_app().WorkController(
            hostname=name,
            queues=[name],
            pool_cls="solo",
            without_heartbeat=True,
            without_gossip=True,
            without_mingle=True,
        )
        for name in queue.QUEUES
    ]
    queue.recover(restarted=True)
    connection.close()
    for worker in workers:
        threading.Thread(target=worker.start, daemon=True).start()
    for entry in settings.CELERY_BEAT_SCHEDULE.values():
        threading.Thread(
            target=_repeat, args=(entry["task"], entry["schedule"]), daemon=True
        ).start()


def _repeat(task: str, seconds: float) -> None:
    while True:
        time.sleep(seconds)
        app.send_task(task)
