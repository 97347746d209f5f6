import re

import pytest

from tests.builders import give_parameters, make_items

BANK = "/banks/main/"
FORM = {"domain": "M", "source": "calibrated", "max_length": 4}


@pytest.fixture
def client(signed_in):
    return signed_in("maintainer")


def answer(client, page, letter):
    fields = {"turn": page.context["turn"], "answer": letter}
    return client.post(BANK + "try-test/take/", fields, follow=True)


def test_two_simulations_are_started_read_and_compared(bank, release, client, run_jobs):
    assert "try-test/?release=spring" in client.get(BANK + "releases/spring/").text
    more = FORM | {"reliability": 0.4, "examinees": 100, "seconds": 30}
    client.post(BANK + "simulations/new/", more | {"source": "planned"})
    job = client.post(BANK + "simulations/new/?release=spring", more).url
    run_jobs()
    assert "For a reliability of 0.40, give" in client.get(job, follow=True).text
    new, old = bank.simulations.all()
    assert "spring, length 4" in client.get(BANK + "simulations/").text
    assert "Why tests ended" in client.get(f"{BANK}simulations/{new.pk}/").text
    assert 'value="planned" selected' in client.get(f"{BANK}simulations/new/?like={old.pk}").text
    compared = client.get(BANK + "simulations/compare/", {"simulation": [old.pk, new.pk]})
    charts = re.findall(r'class="chart" src="([^"]+)"', compared.text)
    assert len(charts) == 5
    for chart in charts:
        assert f"No. {old.pk}" in client.get(chart.replace("&amp;", "&")).text
    assert client.get(BANK + "simulations/compare/", {"simulation": old.pk}).status_code == 400


def test_settings_that_conflict_come_back_in_the_form(pool, client):
    page = client.post(BANK + "try-test/", FORM | {"min_length": 9})
    assert "minimum length is above" in page.text
    assert 'value="9"' in page.text


def test_trying_a_test_moves_the_estimate_with_each_answer_and_stores_nothing(bank, pool, client):
    entries = bank.audit.count()
    page = client.post(BANK + "try-test/", FORM, follow=True)
    assert "What is 2 + 2?" in page.text
    for letter in "B", "B", "A", "":
        page = answer(client, page, letter)
    steps = page.context["trial"].steps
    assert [step.score for step in steps] == [1, 1, 0, 0]
    assert 0 < steps[0].theta < steps[1].theta > steps[2].theta > steps[3].theta
    assert "It reached its length." in page.text
    assert "Estimate" in client.get(BANK + "try-test/estimate.svg").text
    assert client.get(BANK + "try-test/?again").context["form"]["max_length"].value() == 4
    assert (bank.batches.count(), bank.audit.count()) == (0, entries)


def test_an_answer_sent_twice_counts_once(pool, client):
    page = client.post(BANK + "try-test/", FORM, follow=True)
    due = answer(client, page, "B").context["version"]
    again = answer(client, page, "B")
    assert (len(again.context["trial"].steps), again.context["version"]) == (1, due)


def test_a_test_whose_pool_has_changed_must_start_again(maths, pool, client):
    page = client.post(BANK + "try-test/", FORM, follow=True)
    give_parameters(make_items(maths))
    assert "The pool has changed" in answer(client, page, "B").text


def test_only_maintainers_try_a_test(pool, signed_in):
    assert signed_in("author").get(BANK + "try-test/").status_code == 403


def test_a_simulations_settings_are_carried_into_a_pool(bank, pool, client, simulate):
    number = simulate("--domain", "M", "--length", 5, "--reliability", 0.3, "--max-se", 0.9)["id"]
    page = client.get(f"{BANK}simulations/{number}/").text
    address = re.search(r'href="([^"]+)">Use these settings', page)[1].replace("&amp;", "&")
    form = client.get(address).context["form"]
    fields = {field.name: field.value() for field in form if field.value() is not None}
    saved = client.post(address, fields | {"name": "p"}, follow=True)
    assert bank.pools.get().cat_settings == bank.simulations.get().request["settings"]
    assert "try-test/?pool=p" in saved.text
