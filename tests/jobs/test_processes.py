"""Jobs on a real server, worker, broker and database."""

import pytest

from tests import services
from tests.installation import Installation, api_client, finished
from tests.samples import IDS, item_table


def upload(api, text):
    return api.post("item-imports/", files={"files": ("items.csv", text)}).json()["id"]


@pytest.mark.services
def test_a_job_goes_through_redis_to_a_worker_process_on_postgresql(tmp_path):
    with services.postgres() as database, services.redis() as broker:
        installation = Installation(tmp_path, DATABASE_URL=database, BROKER_URL=broker)
        installation.json("create-bank", "main")
        token = installation.administrator_token()
        with installation.serving() as server, api_client(server, token, "main") as api:
            job = upload(api, item_table())
            assert len(installation.json("items", "main")["items"]) == 0
            assert api.get(f"jobs/{job}/").json()["state"] == "queued"
            with installation.running("worker", "--beat"):
                assert finished(api, job)["result"]["created"] == len(IDS)
    assert not (installation.home / "db.sqlite3").exists()
