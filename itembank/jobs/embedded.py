"""The Celery worker and its timer as threads of the server, for installations with no broker."""

import threading
import time

from django.conf import settings
from django.db import connection

from itembank.celery import app
from itembank.jobs import queue


def start() -> None:
    """The caller makes sure that no other server uses this data folder."""
    worker = app.WorkController(
        pool_cls="solo", without_heartbeat=True, without_gossip=True, without_mingle=True
    )
    queue.recover(restarted=True)
    connection.close()
    threading.Thread(target=worker.start, daemon=True).start()
    for entry in settings.CELERY_BEAT_SCHEDULE.values():
        threading.Thread(
            target=_repeat, args=(entry["task"], entry["schedule"]), daemon=True
        ).start()


def _repeat(task: str, seconds: float) -> None:
    while True:
        time.sleep(seconds)
        app.send_task(task)
