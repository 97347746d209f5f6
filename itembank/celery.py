import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "itembank.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")


def new_app() -> Celery:
    made = Celery("itembank", set_as_current=False)
    made.config_from_object("django.conf:settings", namespace="CELERY")
    return made


app = new_app()
app.set_default()
