import logging

import pytest
from django.conf import settings
from django.utils.module_loading import import_string

from itembank.accounts.actors import OPERATOR
from itembank.banks.permissions import Can
from itembank.jobs import queue, work

SECRET = "Kestrel"


def crash(*_arguments, **_options):
    try:
        int(SECRET)
    except ValueError as error:
        raise KeyError(SECRET) from error


@pytest.fixture
def log(caplog):
    """As the console gets it."""
    name = settings.LOGGING["handlers"]["console"]["formatter"]
    formatter = import_string(settings.LOGGING["formatters"][name]["class"])()
    return lambda: "\n".join(map(formatter.format, caplog.records))


def test_a_crashed_job_is_logged_with_its_place_and_without_its_data(bank, settings, log):
    settings.JOB_HANDLERS = {"crash": f"{__name__}.crash"}
    work.run(queue.submit(OPERATOR, bank, queue.Order("crash", SECRET, Can.WRITE)).pk)
    assert all(word in log() for word in ("in crash", "ValueError", "KeyError"))
    assert SECRET not in log()


def test_a_crashed_page_is_logged_by_its_route(signed_in, monkeypatch, log):
    monkeypatch.setattr("itembank.pages.base.open_bank", crash)
    client = signed_in("viewer")
    client.raise_request_exception = False
    assert client.get(f"/banks/{SECRET}/responses/?q={SECRET}").status_code == 500
    assert "banks/<slug:bank>/responses/" in log() and SECRET not in log()


def test_a_crashed_scheduled_task_is_logged_without_its_data(db, monkeypatch, log, caplog):
    from itembank.jobs.tasks import recover_jobs

    monkeypatch.setattr(queue, "recover", crash)
    with caplog.at_level(logging.ERROR):
        recover_jobs.apply()
    assert "itembank.recover_jobs failed" in log() and SECRET not in log()
