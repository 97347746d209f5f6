"""What would outlast a proxy's time limit runs as a job."""

from functools import partial

import pytest

from itembank.accounts.actors import OPERATOR
from itembank.items.versions import retire
from tests.builders import make_items

PAGES, API = "/banks/main/", "/api/banks/main/"


@pytest.fixture
def tagging(maths, signed_in, monkeypatch):
    """Previews and applies a tag for more items than a request takes, and gives the job's page."""
    monkeypatch.setattr("itembank.pages.bulk.AT_ONCE", 2)
    client = signed_in("author")

    def send(**chosen):
        path, form = f"{PAGES}bulk-edit/?domain=M", {"add_tags": "sea", "clear": "band", **chosen}
        token = client.post(path, form | {"step": "preview"}).context["preview"].token
        job = client.post(path, form | {"step": "apply", "token": token}).url
        return partial(client.get, job, follow=True)

    return send


@pytest.mark.parametrize("chosen", [{"all": ""}, {"ids": "M0031111 M0011111 M0021111"}])
def test_a_large_bulk_edit_is_a_job_that_leads_back_to_the_list(maths, tagging, run_jobs, chosen):
    make_items(maths, 3)
    maths.items.update(band=2)
    page = tagging(**chosen)
    assert "Waiting for its turn" in page().text and not maths.bank.tags.exists()
    run_jobs()
    assert page(headers={"HX-Trigger": "job"})["HX-Refresh"] == "true"
    assert page().text.count("3 items are changed") == 1
    assert list(maths.items.values_list("tags__name", "band")) == [("sea", None)] * 3


def test_a_bulk_job_changes_nothing_once_the_items_differ_from_the_preview(
    maths, tagging, run_jobs
):
    versions = make_items(maths, 3)
    page = tagging(all="")
    retire(OPERATOR, versions[0].item, "Leaked")
    run_jobs()
    assert "differ from the preview" in page().text and not maths.bank.tags.exists()


def test_the_api_applies_a_bulk_edit_in_a_job_when_asked(maths, signed_in, run_jobs):
    make_items(maths, 2)
    client = signed_in("author")
    order = {"filters": {"sort": "-id"}, "attributes": {"band": 4}, "background": True}
    token = client.post(f"{API}bulk-edit/", order, "json").json()["token"]
    job = client.post(f"{API}bulk-edit/", order | {"token": token}, "json")
    run_jobs()
    assert job.status_code == 202
    assert client.get(f"{API}jobs/{job.json()['id']}/").json()["result"] == {"changed": 2}
    assert list(maths.items.values_list("band", flat=True)) == [4, 4]
    [listed] = client.get(f"{API}jobs/").json()["results"]
    assert listed["state"] == "done" and "result" not in listed
