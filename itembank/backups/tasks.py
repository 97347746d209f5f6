from django.contrib.sessions.backends.db import SessionStore

from itembank.backups import leftovers
from itembank.backups.unused_media import clear_unused_media
from itembank.celery import app


@app.task(name="itembank.clear_leftovers")
def clear_leftovers() -> None:
    leftovers.clear_leftovers()


@app.task(name="itembank.clear_unused")
def clear_unused() -> None:
    SessionStore.clear_expired()
    clear_unused_media()
