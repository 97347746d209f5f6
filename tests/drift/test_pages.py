"""From an alarm on the overview to the next release."""

import pytest
from lxml import html

from itembank.accounts.actors import OPERATOR
from itembank.items.versions import correct_key
from itembank.jobs.queue import cancel
from itembank.loop.overview import overview_of
from tests.builders import give_parameters, make_items, simulate_batch
from tests.drift.year import add_month, banked_pool

OVERVIEW, DRIFT = "/banks/main/", "/banks/main/drift/"
EVIDENCE = "/banks/main/items/M0011111/drift/"


@pytest.fixture
def maintainer(signed_in):
    return signed_in("maintainer")


@pytest.fixture
def pool(maths, command):
    """With an open alarm on its first item, which a release holds."""
    versions = banked_pool(maths)
    command("release", "main", "--domain", "M", "--name", "first")
    for month in (3, 4):
        add_month(versions, month)
    command("drift", "main", "--domain", "M")
    return versions


def links(client, path):
    """By their text."""
    page = html.fromstring(client.get(path).text)
    return {link.text_content().strip(): link.get("href") for link in page.iterfind(".//main//a")}


def test_each_page_leads_on_from_an_alarm_to_the_next_release(
    bank, pool, maintainer, run_jobs, command
):
    assert links(maintainer, OVERVIEW)["Decide"] == links(maintainer, DRIFT)["Decide"] == EVIDENCE

    maintainer.post(EVIDENCE, {"action": "recalibrate"})
    run_jobs()
    run = bank.runs.get()
    assert links(maintainer, OVERVIEW)["Adopt the new estimate"] == EVIDENCE
    assert links(maintainer, DRIFT)["Adopt"] == EVIDENCE
    assert links(maintainer, EVIDENCE)["See the estimate"].endswith(f"/{run.pk}/")

    command("adopt", "main", run.pk)
    assert "this verdict is about the old ones" in maintainer.get(EVIDENCE).text
    assert links(maintainer, OVERVIEW)["Release again"] == "/banks/main/new-release/?like=first"

    command("release", "main", "--domain", "M", "--name", "second")
    assert overview_of(bank).all_is_well


def test_accepting_a_change_leads_back_to_the_other_verdicts(bank, pool, maintainer):
    answer = maintainer.post(EVIDENCE, {"action": "accept", "reason": "Taught earlier"})
    assert (answer.url, overview_of(bank).alarms) == (f"{DRIFT}?domain=M", 0)


def test_the_watch_opens_on_the_domain_with_an_alarm(bank, maths, maintainer, command):
    banked_pool(maths)
    science = banked_pool(bank.domain("N"))
    add_month(science, 4)
    command("drift", "main", "--domain", "N")
    assert maintainer.get(DRIFT).context["domain"].code == "N"
    assert maintainer.get(f"{DRIFT}?domain=M").context["domain"] == maths


def test_a_check_that_was_stopped_is_not_passed_off_as_coming(bank, maths, maintainer):
    banked_pool(maths)
    maintainer.post(f"{DRIFT}M/check/")
    assert "A check is running" in maintainer.get(DRIFT).text
    cancel(OPERATOR, bank.jobs.get())
    assert "The last check did not finish" in maintainer.get(DRIFT).text


def test_the_charts_name_the_drifted_item_and_its_months(pool, maintainer):
    assert "M0011111" in maintainer.get(f"{DRIFT}M/comparison.svg").text
    for chart in (f"{DRIFT}M/cohorts.svg", "/banks/main/items/M0011111/drift.svg"):
        assert "2026-04" in maintainer.get(chart).text


def test_the_overview_names_the_next_step(bank, maths, command):
    def step():
        return overview_of(bank).next_step

    assert step() == "items"
    make_items(maths, approved=False)
    assert step() == "review"
    versions = make_items(maths, 4)
    assert step() == "pilot"
    simulate_batch(versions, [-1, 0, 0, 1])
    assert step() == "calibration"
    give_parameters(versions)
    assert step() == "releases"
    corrected = correct_key(OPERATOR, versions[0], "A")
    assert step() == "recalibration"
    give_parameters([corrected])
    summary = overview_of(bank).domains[0]
    assert (summary.items, summary.approved, summary.calibrated) == (5, 4, 4)
    command("release", "main", "--domain", "M", "--name", "first")
    assert step() == "drift"
    command("drift", "main", "--domain", "M")
    assert step() == ""
