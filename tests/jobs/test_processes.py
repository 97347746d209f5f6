"""Jobs on a real server, worker, broker and database."""

import sqlite3

import pytest

from tests import services
from tests.installation import Installation, api_client, finished
from tests.samples import IDS, item_table


def upload(api, text):
    return api.post("item-imports/", files={"files": ("items.csv", text)}).json()["id"]


def test_the_embedded_server_resumes_its_jobs_after_being_killed(tmp_path):
    installation = Installation(tmp_path)
    installation.json("create-bank", "main")
    installation.json(
        "configure",
        "main",
        "--id-pattern",
        "{domain}{number:05}{position}{subdomain}{demand}{version}",
    )
    token = installation.administrator_token()
    many = "source_id,domain,subdomain,demand\n" + "".join(f"Q{n},M,1,1\n" for n in range(3000))
    with installation.serving() as server, api_client(server, token, "main") as api:
        running = upload(api, many)
        services.wait_until(lambda: api.get(f"jobs/{running}/").json()["state"] == "running")
        server.kill()
    with sqlite3.connect(installation.home / "db.sqlite3") as database:
        assert database.execute("SELECT state FROM jobs_job").fetchall() == [("running",)]
    with installation.serving() as server, api_client(server, token, "main") as api:
        assert server.url.startswith("http://127.0.0.1:")
        assert finished(api, running)["result"]["created"] == 3000
        assert api.get("items/").json()["count"] == 3000
        assert "Another server" in installation.call("serve", "--port", 0).stderr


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
