from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone

from itembank.accounts.actors import OPERATOR
from itembank.banks.administration import configure
from itembank.banks.models import Bank
from itembank.items.rights import Terms, set_rights
from itembank.jobs.queue import cancel
from itembank.loop.schedule import keep_schedules
from itembank.parameters.models import Adoption
from tests.builders import give_parameters, make_batch, make_items, simulate_batch
from tests.drift.year import B, add_month, banked_pool


@pytest.fixture
def pool(maths):
    return banked_pool(maths)


def findings(command):
    sections = command("maintain", "main")["findings"]
    return {section["title"]: [entry["id"] for entry in section["items"]] for section in sections}


def age(bank, days):
    Bank.objects.filter(pk=bank.pk).update(created_at=timezone.now() - timedelta(days))


def test_the_report_names_drift_and_ending_rights_and_proposes_but_adopts_nothing(
    bank, pool, command
):
    for month in (3, 4, 5):
        add_month(pool, month)
    set_rights(OPERATOR, bank, [pool[2].item], "", Terms("Owner", until=timezone.localdate()))
    adoptions = Adoption.objects.count()
    found = findings(command)
    assert found["Drift in Mathematics"][0] == str(pool[0])
    assert found["Proposed recalibration in Mathematics"] == [str(pool[0])]
    assert found["Rights"] == [str(pool[2])]
    assert Adoption.objects.count() == adoptions


def test_the_report_names_misfit_and_dif(pool, command):
    rng = np.random.default_rng(5)
    group = np.arange(1200) % 2
    logit = rng.normal(size=(1200, 1)) - B
    logit[:, 1] = -0.5 * (logit[:, 1] + B[1])  # the weak do better
    logit[:, 4] -= 1.2 * (group - 0.5)
    columns = {
        "person": np.repeat(np.arange(1200), len(pool)),
        "version": np.tile([version.pk for version in pool], 1200),
        "score": (rng.logistic(size=logit.shape) < logit).ravel().astype(np.int8),
        "covariate:Gender": np.repeat(np.array(["f", "m"])[group], len(pool)),
    }
    make_batch(pool, columns)
    found = findings(command)
    assert found["Fit in Mathematics"] == [str(pool[1])]
    assert str(pool[4]) in found["DIF by Gender in Mathematics"]


def test_maintenance_starts_once_when_it_is_due(bank, pool, run_jobs):
    age(bank, 29)
    keep_schedules()
    assert not bank.jobs.filter(kind="maintain").exists()
    age(bank, 31)
    for _ in range(2):
        keep_schedules()
        keep_schedules()
        run_jobs()
    assert (bank.jobs.filter(kind="maintain").count(), bank.maintenance_reports.count()) == (1, 1)


def test_the_schedule_can_be_switched_off(bank, pool):
    configure(OPERATOR, bank, {"maintenance_days": 0})
    age(bank, 400)
    keep_schedules()
    assert not bank.jobs.filter(kind="maintain").exists()


def test_an_adoption_has_the_watch_checked_again(bank, pool, run_jobs):
    for checks in (1, 1):
        keep_schedules()
        run_jobs()
        assert bank.jobs.count() == checks
    give_parameters(pool[:1], 1.0)
    keep_schedules()
    assert bank.jobs.count() == 2


def test_drift_is_checked_while_maintenance_pauses_after_a_failure(bank, pool):
    age(bank, 31)
    keep_schedules()
    cancel(OPERATOR, bank.jobs.get())
    keep_schedules()
    assert sorted(bank.jobs.values_list("kind", flat=True)) == ["check_drift", "maintain"]


def test_an_unlinked_pilot_does_not_hold_up_the_proposal(maths, pool, command):
    for month in (3, 4, 5):
        add_month(pool, month)
    simulate_batch(make_items(maths, 5), np.zeros(5), name="pilot")
    assert findings(command)["Proposed recalibration in Mathematics"] == [str(pool[0])]


def test_the_reports_page_leads_to_each_item_that_it_names(bank, pool, command, signed_in):
    terms = Terms("Owner", until=timezone.localdate())
    set_rights(OPERATOR, bank, [version.item for version in pool], "", terms)
    path = f"/banks/main/maintenance/{command('maintain', 'main')['id']}/"
    viewer = signed_in("viewer")
    assert not bank.jobs.filter(kind="check_drift").exists()  # there are no responses
    assert path in viewer.get("/banks/main/maintenance/").text
    report = viewer.get(path).text
    assert all(f'/{v}/"><span class="id">{v}</span> {v.title}' in report for v in pool)
