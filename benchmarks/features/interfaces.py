"""The three ways into the product. Each call does its jobs too, and raises if anything fails."""

import io
import json
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from django.core.management import call_command
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from lxml import html

from itembank.jobs import work
from itembank.jobs.models import Job, State

BANK = "main"


class Failure(Exception):
    """The step was refused, or did not do its work."""


def run_jobs() -> bool:
    """Stands in for the worker, and says whether there was any work."""
    ran = False
    while job := Job.objects.filter(state=State.QUEUED).last():
        work.run(job.pk)
        ran = True
    return ran


def command(name: str, *arguments: Any) -> bytes:
    output = io.StringIO()
    call_command(name.replace("-", "_"), *map(str, arguments), stdout=output)
    return output.getvalue().encode()


class Remote:
    """Requests that pass through all middleware, but no socket."""

    def __init__(self, root: str, **headers: str) -> None:
        self.root, self.client = root, Client(SERVER_NAME="localhost", headers=headers)

    def request(self, method: str, path: str, body: Any = "", **options: Any) -> Any:
        response = self.client.generic(method, urljoin(self.root, path), body, **options)
        if response.status_code >= 400:
            raise Failure(f"{path}: {response.status_code} {complaint(response.getvalue())}")
        return response

    def post_form(self, path: str, fields: dict[str, Any]) -> Any:
        """Paths are uploaded. The body waits on disk, so that it does not count as memory."""
        with tempfile.TemporaryFile() as body:
            opened = {k: v.open("rb") if isinstance(v, Path) else v for k, v in fields.items()}
            length = body.write(encode_multipart(BOUNDARY, opened))
            body.seek(0)
            sent = {"wsgi.input": body, "CONTENT_TYPE": MULTIPART_CONTENT, "CONTENT_LENGTH": length}
            return self.request("POST", path, **sent)


class Api(Remote):
    def __init__(self, token: str) -> None:
        super().__init__(f"/api/banks/{BANK}/", authorization=f"Bearer {token}")

    def get(self, path: str) -> bytes:
        return self.request("GET", path).getvalue()

    def post(self, path: str, method: str = "POST", /, **fields: Any) -> bytes:
        if any(isinstance(value, Path) for value in fields.values()):
            response = self.post_form(path, fields)
        else:
            body = json.dumps(fields)
            response = self.request(method, path, body, content_type="application/json")
        return self.get(f"jobs/{response.json()['id']}/") if run_jobs() else response.getvalue()


class Browser(Remote):
    """Follows redirects, waits for jobs and loads a page's charts."""

    def __init__(self, user: Any) -> None:
        super().__init__(f"/banks/{BANK}/")
        self.client.force_login(user)
        self.address, self.content = self.root, b""

    def get(self, path: str) -> bytes:
        return self._arrive(self.request("GET", path))

    def post(self, path: str, /, **fields: Any) -> bytes:
        return self._arrive(self.post_form(path, fields))

    def submit(self, path: str, control: str, /, **typed: Any) -> bytes:
        """Sends the form that has the named control, on `path` or else on the open page.

        `...` stands for the control's own value, and ticks all boxes of that name.
        """
        page = html.fromstring(self.get(path) if path else self.content)
        forms = page.xpath("//form[.//*[@name=$name]]", name=control)
        if not forms:
            raise Failure(f"{self.address} has no “{control}”. {complaint(self.content)}")
        fields: dict[str, Any] = {}
        for name, value in forms[0].form_values():
            fields.setdefault(name, []).append(value)
        for name, value in typed.items():
            own = forms[0].xpath(".//*[@name=$name]", name=name)
            fields[name] = [each.get("value", "") for each in own] if value is ... else value
        return self.post(urljoin(self.address, forms[0].get("action", "")), **fields)

    def _arrive(self, response: Any) -> bytes:
        if response.status_code == 302:
            run_jobs()
            return self.get(response["Location"])
        self.address, self.content = response.wsgi_request.get_full_path(), response.getvalue()
        if response["Content-Type"].startswith("text/html") and b'class="chart"' in self.content:
            for chart in html.fromstring(self.content).xpath("//img[@class='chart']/@src"):
                self.request("GET", chart)
        return self.content


def complaint(content: bytes) -> str:
    """What a page or an answer of the API says is wrong."""
    if not content.lstrip().startswith(b"<"):
        return content[:300].decode(errors="replace")
    found = html.fromstring(content).xpath(
        "//*[@role='alert' or contains(@class, 'error')]//text()"
    )
    return " ".join(" ".join(found).split())[:300]
