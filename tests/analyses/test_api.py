import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.analyses.data import DIFFICULTIES, draw, store
from tests.builders import make_items

API = "/api/banks/main"


@pytest.fixture
def client(signed_in):
    return signed_in("maintainer")


@pytest.fixture
def analyse(client, run_jobs):
    def start(address, format="json", **body):
        job = client.post(f"{API}/{address}/", body, format=format)
        assert job.status_code == 202, job.text
        run_jobs()
        ended = client.get(f"{API}/jobs/{job.json()['id']}/").json()
        assert ended["state"] == "done", ended["error"]
        return client.get(f"{API}/runs/{ended['result']['run']}/").json()

    return start


def test_the_api_and_the_command_give_the_same_calibration(pilot, analyse, calibrate):
    run = analyse("calibrations", domain="M", model="2pl")
    assert run["items"] == calibrate(model="2pl")["items"]


def test_some_items_are_adopted(items, pilot, client, analyse, adopted):
    run = analyse("calibrations", domain="M", model="rasch")
    client.post(f"{API}/runs/{run['run']}/adopt/", {"items": [str(items[2])]}, format="json")
    assert list(adopted()) == [str(items[2])]


def test_lists_carry_no_item_rows(items, pilot, client, analyse):
    analyse("calibrations", domain="M", model="rasch")
    for address in ("runs", "jobs"):
        listing = client.get(f"{API}/{address}/")
        assert listing.json()["count"] == 1 and str(items[0]) not in listing.text


def test_every_other_analysis_runs_as_a_job(bank, banked, rng, analyse):
    columns = {
        "position": np.argsort(rng.random((200, 16)), axis=1) + 1,
        "covariate:sex": rng.choice(["f", "m"], (200, 1)),
    }
    table = draw(rng, np.r_[DIFFICULTIES, np.zeros(4)], 200)
    store(banked + make_items(bank.domain("L"), 4), table, columns=columns)
    assert len(analyse("item-analyses", batch="batch", domain="L")["items"]) == 4
    assert analyse("dif-checks", domain="M", by="sex", reference="m")["groups"] == ["m", "f"]
    assert len(analyse("position-checks", domain="M", bands=[1, 9])["bands"]) == 2
    assert len(analyse("dimension-checks")["dimensions"]) == 2


def test_a_table_of_parameters_is_linked(banked, analyse):
    rows = [f"{v},rasch,{b + 1}" for v, b in zip(banked, DIFFICULTIES, strict=True)]
    file = SimpleUploadedFile("theirs.csv", "\n".join(["id,model,b", *rows]).encode())
    run = analyse("parameter-links", "multipart", domain="M", file=file, scaling=1)
    assert run["link"]["intercept"] == pytest.approx(-1)


def test_scores_come_back_with_the_ids_that_were_sent(banked, pilot, client, analyse):
    client.patch(f"{API}/scales/M/", {"reporting_mean": 50, "reporting_sd": 10}, format="json")
    run = analyse("scorings", domain="M")
    file = client.post(f"{API}/runs/{run['run']}/scores/", {"ids": SimpleUploadedFile("a", b"17")})
    lines = file.getvalue().decode().splitlines()
    assert (run["scale"]["mean"], len(lines), lines[1][:3]) == (50, 401, "17,")


def test_a_run_has_a_table_a_comparison_and_can_be_repeated(pilot, client, analyse):
    first = analyse("calibrations", domain="M", model="rasch")
    address = f"{API}/runs/{first['run']}"
    assert client.get(f"{address}/table.csv").getvalue().count(b"\nM0") == 12
    assert client.get(f"{address}/comparison/").json()["best"] == first["run"]
    assert analyse(f"runs/{first['run']}/again")["deviance"] == first["deviance"]


def test_a_domain_without_answers_is_refused_at_once(bank, client):
    refused = client.post(f"{API}/calibrations/", {"domain": "M", "model": "rasch"}, format="json")
    assert refused.status_code == 400 and "no responses in Mathematics" in refused.text


def test_a_viewer_starts_and_downloads_nothing(pilot, calibrate, signed_in):
    viewer, run = signed_in("viewer"), f"{API}/runs/{calibrate()['run']}"
    refused = [viewer.post(f"{API}/calibrations/"), viewer.post(f"{run}/adopt/")]
    refused += [viewer.get(f"{run}/table.csv"), viewer.post(f"{run}/scores/")]
    assert {response.status_code for response in refused} == {403}
