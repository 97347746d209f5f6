"""The product as real processes, with a data folder of their own."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx

from tests.services import wait_until

PASSWORD = "a long test phrase"


@dataclass
class Process:
    popen: subprocess.Popen
    log: Path

    @property
    def output(self):
        return self.log.read_text()

    def wait_for(self, pattern):
        def found():
            assert self.popen.poll() is None, self.output
            return re.search(pattern, self.output)

        return wait_until(found)[1]

    @property
    def url(self):
        return self.wait_for(r"runs at (http://\S+)/ ")

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.wait()


class Installation:
    def __init__(self, folder, program=None, **settings):
        self.folder = Path(folder)
        self.home = self.folder / "home"
        self.program = [str(program or Path(sys.executable).with_name("itembank"))]
        ours = ("ITEMBANK_", "DJANGO_", "PYTHONPATH")
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith(ours)}
        self.environment |= {
            f"ITEMBANK_{k}": str(v) for k, v in (settings | {"HOME": self.home}).items()
        }

    def call(self, *arguments, **options):
        command = [*self.program, *map(str, arguments)]
        return subprocess.run(
            command,
            env=self.environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
            **options,
        )

    def json(self, *arguments, **options):
        done = self.call(*arguments, "--json", **options)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def administrator_token(self):
        self.json("create-user", "admin", "--admin", input=PASSWORD)
        return self.json("create-token", "admin")["token"]

    @contextmanager
    def running(self, *arguments):
        log = self.folder / f"{arguments[0]}-{len(list(self.folder.glob('*.log')))}.log"
        with log.open("w") as file:
            popen = subprocess.Popen(
                [*self.program, *map(str, arguments)],
                env=self.environment,
                cwd=self.folder,
                stdout=file,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        process = Process(popen, log)
        try:
            yield process
        finally:
            process.kill()

    def serving(self, *arguments):
        return self.running("serve", "--port", 0, *arguments)


def api_client(server, token, bank):
    return httpx.Client(
        base_url=f"{server.url}/api/banks/{bank}/",
        headers={"Authorization": f"Bearer {token}"},
        timeout=120,
        trust_env=False,
    )


def finished(api, job_id):
    """The job, once it has ended."""
    return wait_until(lambda: (job := api.get(f"jobs/{job_id}/").json())["finished"] and job)
