"""Fifty people create, edit and review on a server of our own while it calibrates."""

import json
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx

from tests.installation import Installation, api_client, finished
from tests.services import postgres, redis, wait_until

CLIENTS, ROUNDS, SHARED = 50, 2, 10
ITEMS, PERSONS = 100, 20_000
NEW_ITEM = {
    "domain": "L",
    "subdomain": "1",
    "demand": "1",
    "content": {
        "question": "<p>Which is even?</p>",
        "response": {"format": "single_choice", "options": ["3", "4"], "key": 1},
    },
}


def fill():
    """Runs inside the installation, and prints what the clients need."""
    import numpy as np

    from itembank.accounts.actors import OPERATOR
    from itembank.accounts.models import User
    from itembank.accounts.tokens import create_token
    from itembank.banks.administration import set_roles
    from itembank.banks.models import Bank
    from tests.builders import make_items, simulate_batch
    from tests.full_bank import session_of

    bank, people = Bank.objects.get(), []
    simulate_batch(make_items(bank.domain("M"), ITEMS), np.linspace(-2, 2, ITEMS), PERSONS)
    for number in range(CLIENTS):
        user = User.objects.create(username=f"client{number}")
        set_roles(OPERATOR, bank, user, ["maintainer"])
        people.append({"token": create_token(OPERATOR, user, "load"), **session_of(user)})
    shared = make_items(bank.domain("N"), SHARED, approved=False)
    print(json.dumps({"people": people, "shared": list(map(str, shared))}))


@contextmanager
def crowd(folder, production):
    with ExitStack() as held:
        settings = {}
        if production:
            settings["DATABASE_URL"] = held.enter_context(postgres())
            settings["BROKER_URL"] = held.enter_context(redis())
        installation = Installation(folder, **settings)
        installation.json("create-bank", "main")
        installation.environment["PYTHONPATH"] = str(Path(__file__).parents[1])
        filled = installation.call("shell", "-c", "from tests.load import fill; fill()")
        assert filled.returncode == 0, filled.stderr
        if production:
            held.enter_context(installation.running("worker"))
        server = held.enter_context(installation.serving())
        yield Crowd(server, held, **json.loads(filled.stdout.splitlines()[-1]))


class Crowd:
    def __init__(self, server, held, people, shared):
        self.url, self.shared, self.server = server.url, shared, server
        self.clients = [held.enter_context(api_client(server, p["token"], "main")) for p in people]
        for client, person in zip(self.clients, people, strict=True):
            client.cookies = httpx.Cookies(person["cookies"])
        self.seconds = defaultdict(list)
        self.created, self.edits, self.calibrations = [], [], []

    def run(self):
        """One calibration follows another for as long as anyone is at work."""
        api = self.clients[0]
        job = self._calibrate(api)
        wait_until(lambda: api.get(f"jobs/{job}/").json()["state"] != "queued")
        with ThreadPoolExecutor(CLIENTS) as threads:
            working = [threads.submit(self._work, number) for number in range(CLIENTS)]
            while wait(working, timeout=0.2).not_done:
                if (state := api.get(f"jobs/{job}/").json())["finished"]:
                    self.calibrations.append(state)
                    job = self._calibrate(api)
        for each in working:
            each.result()
        self.calibrations.append(finished(api, job))

    def _calibrate(self, api):
        return api.post("calibrations/", json={"domain": "M", "model": "2pl"}).json()["id"]

    def _work(self, number):
        api, colleague = self.clients[number], self.clients[number - 1]
        for turn in range(ROUNDS):
            id = self._ask("create", api, "POST", "items/", NEW_ITEM).json()["id"]
            self.created.append(id)
            self._append(api, self.shared[number % SHARED], f"c{number}t{turn}")
            self._ask("page", colleague, "GET", f"{self.url}/banks/main/items/{id}/")
            self._ask("approve", colleague, "POST", f"items/{id}/approve/", {"revision": 1})

    def _append(self, api, id, word):
        """Each conflict means that someone else's edit went in, which bounds the attempts."""
        for _ in range(CLIENTS * ROUNDS // SHARED):
            item = self._ask("read", api, "GET", f"items/{id}/").json()
            edit = {"revision": item["revision"], "title": f"{item['title']} {word}"}
            if self._ask("edit", api, "PUT", f"items/{id}/", edit, tolerated=409).is_success:
                self.edits.append(word)
                return

    def _ask(self, kind, api, method, path, body=None, tolerated=None):
        start = time.perf_counter()
        answer = api.request(method, path, json=body)
        self.seconds[kind].append(time.perf_counter() - start)
        assert answer.is_success or answer.status_code == tolerated, (answer, self.server.output)
        return answer
