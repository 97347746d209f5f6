"""The whole loop through the REST API."""

import io
import zipfile

import pytest
from django.core.files.base import ContentFile
from django.core.management import call_command

from tests.samples import IDS, item_table, wide_answers

BANK = "/api/banks/main/"
CONTENT = {
    "question": "<p>Which is even?<script>x()</script></p>",
    "response": {"format": "single_choice", "options": ["3", "4"], "key": 1},
}


@pytest.fixture
def api(signed_in):
    return signed_in("maintainer")


@pytest.fixture
def finish(api, run_jobs):
    def wait(response):
        assert response.status_code == 202, response.json()
        run_jobs()
        job = api.get(f"{BANK}jobs/{response.json()['id']}/").json()
        assert job["state"] == "done", job
        return job["result"]

    return wait


def test_a_program_takes_items_from_upload_to_download(api, finish):
    table = ContentFile(item_table().encode(), "items.csv")
    assert finish(api.post(f"{BANK}item-imports/", {"files": [table]}))["created"] == len(IDS)
    for item in api.get(f"{BANK}items/?status=draft&format=single_choice").json()["results"]:
        api.post(f"{BANK}items/{item['id']}/approve/", {"revision": item["revision"]})
    finish(api.post(f"{BANK}batches/", {"file": ContentFile(wide_answers().encode(), "pilot.csv")}))
    run = finish(api.post(f"{BANK}calibrations/", {"domain": "M", "model": "rasch"}))["run"]
    assert api.post(f"{BANK}runs/{run}/adopt/", {}, format="json").json()["adopted"] == IDS
    assert api.post(f"{BANK}releases/", {"domain": "M", "name": "first"}).json()["items"] == IDS
    download = api.get(f"{BANK}releases/first/exports/catsim/", HTTP_ACCEPT="application/zip")
    assert zipfile.ZipFile(io.BytesIO(download.content)).read("pool.csv").startswith(b"a,b,c,d")

    for month in (2, 3):
        answers = ContentFile(wide_answers(month, shift=-1.2).encode(), "tests.csv")
        finish(api.post(f"{BANK}batches/", {"file": answers}))
    worst = api.get(f"{BANK}drift/M/").json()["items"][0]
    assert (worst["id"], worst["status"], worst["alarm"]) == (IDS[0], "drifted", True)
    finish(api.post(f"{BANK}items/{IDS[0]}/drift-decision/", {"action": "retire"}))
    assert api.get(f"{BANK}releases/first/").json()["withdrawn"] == IDS[:1]


def test_an_item_is_written_cleaned_and_edited_with_a_check_for_conflicts(api):
    new = {"domain": "M", "subdomain": "Quantity", "demand": "2", "content": CONTENT}
    item = api.post(f"{BANK}items/", new, format="json").json()
    assert (item["id"], item["content"]["question"]) == ("M0011121", "<p>Which is even?</p>")
    edits = [
        api.put(f"{BANK}items/M0011121/", {"revision": 1, "title": t}, format="json") for t in "ab"
    ]
    assert [edit.status_code for edit in edits] == [200, 409]


def test_a_filter_that_is_not_understood_is_refused_and_not_ignored(api):
    assert api.get(f"{BANK}items/?status=aproved").status_code == 400


def test_the_openapi_schema_is_valid_and_complete():
    schema = io.StringIO()
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=schema)
    assert "/api/banks/{bank}/releases/{name}/exports/{format_name}/" in schema.getvalue()
