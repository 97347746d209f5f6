"""Real processes under faults. Each import must arrive once, and leave no stray file."""

import resource
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from redis import Redis

from tests import services
from tests.installation import Installation, api_client, finished
from tests.one_process import run_all
from tests.samples import item_table, wide_answers
from tests.services import wait_until

MOMENTS = ("before", "during", "after")  # the commit
RECOVER = "from itembank.jobs.queue import recover; recover()"


class Rig:
    """An installation with ten approved items, whose jobs can be paused."""

    def __init__(self, folder, **settings):
        self.installation = Installation(
            folder, JOB_SILENCE_SECONDS=3, LEFTOVER_SECONDS=1, **settings
        )
        self.installation.environment |= {
            "DJANGO_SETTINGS_MODULE": "tests.jobs.pausing",
            "PYTHONPATH": str(Path(__file__).parents[2]),
        }
        header, *rows = item_table().splitlines()
        table = [f"{header},status", *(f"{row},approved" for row in rows)]
        (folder / "items.csv").write_text("\n".join(table))
        bank = ("create-bank main", "import-items main items.csv")
        made = run_all(self.installation, *bank, "create-user admin --admin", "create-token admin")
        self.token, self.home = made[-1]["token"], self.installation.home
        self.jobs = []

    @contextmanager
    def serving(self):
        with self.installation.serving() as server, api_client(server, self.token, "main") as api:
            self.api = api
            yield server

    def start_import(self, persons=20):
        table = wide_answers(len(self.jobs) + 1, persons=persons)
        self.jobs.append(self.api.post("batches/", files={"file": ("a.csv", table)}).json()["id"])
        return self.jobs[-1]

    def pause(self, moment, kind="import_responses", persons=20):
        (self.home / "paused").unlink(missing_ok=True)
        (self.home / f"pause-{moment}-{kind}").touch()
        self.start_import(persons)
        wait_until((self.home / "paused").exists)

    def go_on(self):
        (self.home / "paused").unlink()

    def await_import(self):
        job = finished(self.api, self.jobs[-1])
        assert job["state"] == "done" and job["result"]["new"], job

    def assert_each_arrived_once(self):
        wait_until(lambda: all(job["finished"] for job in self.api.get("jobs/").json()["results"]))
        batches = self.api.get("batches/").json()["results"]
        results = [self.api.get(f"jobs/{pk}/").json()["result"] for pk in self.jobs]
        assert [batch["id"] for batch in batches] == [result["batch_id"] for result in results]
        stored = self.home / "files"
        wait_until(lambda: not [*stored.glob("uploads/*"), *stored.glob("unsettled/*")])
        assert self.installation.json("verify")["unsettled"] == []
        assert len(list(stored.glob("batches/*/*"))) == len(self.jobs)


def test_the_embedded_server_loses_and_doubles_nothing(tmp_path):
    rig = Rig(tmp_path)
    with ExitStack() as running:
        server = running.enter_context(rig.serving())
        assert server.url.startswith("http://127.0.0.1:")
        assert "Another server" in rig.installation.call("serve", "--port", 0).stderr
        for moment in MOMENTS:
            rig.pause(moment)
            server.kill()
            server = running.enter_context(rig.serving())
            rig.await_import()

        # A full disk, as a process meets it: no file can grow far, the database's included.
        rig.pause("during")
        unlimited = resource.prlimit(server.popen.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.popen.pid, resource.RLIMIT_FSIZE, (2**15, unlimited[1]))
        rig.go_on()
        server.wait_for(rf"(Job {rig.jobs[-1]} failed)")
        refused = rig.api.post("batches/", files={"file": ("a.csv", wide_answers(persons=2000))})
        assert (refused.status_code, "disk is full" in refused.text) == (507, True)
        assert rig.api.get("batches/").json()["count"] == len(MOMENTS)
        resource.prlimit(server.popen.pid, resource.RLIMIT_FSIZE, unlimited)
        if (job := finished(rig.api, rig.jobs[-1]))["state"] == "failed":
            assert job["error"]
            rig.jobs.pop()
            rig.start_import()
        rig.await_import()

        rig.pause("before", "analyze", persons=300)
        rig.start_import()
        rig.await_import()  # while the analysis is still at work
        rig.go_on()
        rig.assert_each_arrived_once()


@pytest.mark.services
def test_workers_lose_and_double_nothing(tmp_path):
    port = services.free_port()
    with services.postgres() as database, ExitStack() as running, ExitStack() as broker:
        url = broker.enter_context(services.redis(port))
        rig = Rig(tmp_path, DATABASE_URL=database, BROKER_URL=url)

        def start_worker():
            command = ("worker", "--queue", "imports", "--concurrency", 1)
            return running.enter_context(rig.installation.running(*command))

        running.enter_context(rig.installation.running("beat"))
        running.enter_context(rig.serving())
        worker = start_worker()
        for moment in MOMENTS:
            rig.pause(moment)
            worker.kill()
            worker = start_worker()
            rig.await_import()

        # While one job runs, the next is sent again and again, as it seems to be lost.
        rig.pause("before")
        rig.start_import()

        def sent_twice():
            # The one worker is busy, so another process recovers, as a second worker would.
            rig.installation.call("shell", "-c", RECOVER, check=True)
            with Redis.from_url(url) as queues:
                return sum(b"run_job" in message for message in queues.lrange("imports", 0, -1)) > 1

        wait_until(sent_twice)
        rig.go_on()
        rig.await_import()

        # Redis forgets a waiting job, and is away when another is accepted.
        rig.pause("before")
        rig.start_import()
        broker.close()
        ready = rig.api.base_url.join("/health/ready/")
        assert rig.api.get(ready).json() == {"database": True, "files": True, "broker": False}
        rig.start_import()
        rig.go_on()
        broker.enter_context(services.redis(port))
        rig.await_import()
        assert rig.api.get(ready).status_code == 200
        rig.assert_each_arrived_once()
