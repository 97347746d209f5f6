"""What a row of the table of features holds, and the steps that it is written in."""

import json
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from operator import methodcaller
from pathlib import Path
from typing import Any

from django.db.models import QuerySet
from lxml import html

from benchmarks.features.interfaces import BANK, Api, Browser, command

Step = Callable[[Any], bytes]  # takes the Browser, the Api or nothing, and gives the last answer


@dataclass(frozen=True)
class Feature:
    """A step counts only if its answer `shows` a pattern, or it `adds` so many rows to a query."""

    name: str
    page: Step | None = None
    api: Step | None = None
    command: Step | None = None
    _: KW_ONLY
    shows: str = ""
    adds: tuple[QuerySet, int] | None = None
    grows: str = "items"  # the field of Size that is its input
    long: bool = False  # nearly all its time is spent in code that the interfaces share
    needed: bool = False  # by later features, so it runs even if it is not chosen
    undone: bool = False  # it would leave a later feature nothing to do
    from_empty: bool = False  # it needs an installation that holds nothing

    def __post_init__(self) -> None:
        assert self.shows or self.adds, f"{self.name} checks nothing"


def get(path: str) -> Step:
    return methodcaller("get", path)


def post(*arguments: str, **fields: Any) -> Step:
    return methodcaller("post", *arguments, **fields)


def submit(path: str, control: str, /, **typed: Any) -> Step:
    return methodcaller("submit", path, control, **typed)


def steps(*each: Step) -> Step:
    return lambda client: [step(client) for step in each][-1]


def run(line: str, *more: Any, bank: bool = True) -> Step:
    name, *arguments = line.split()
    return lambda _client: command(name, *[BANK] * bank, *arguments, *more)


def import_by_page(file: Path, **classification: str) -> Step:
    answers = [submit("", "confirm", **classification)] if classification else []
    confirm = submit("", "confirm", confirm=...)
    return steps(submit("import/items/", "sources", sources=file), *answers, confirm)


def responses_by_page(file: Path) -> Step:
    upload = submit("import/responses/", "file", file=file)
    return steps(upload, submit("", "confirm", confirm=...))


def retitle_in_editor(id: str, title: str) -> Step:
    def step(browser: Browser) -> bytes:
        path = f"items/{id}/edit/"
        [data] = html.fromstring(browser.get(path)).xpath("//script[contains(., '\"sheet\"')]")
        start = json.loads(data.text)
        sheet = start["sheet"] | {"title": title}
        message = json.dumps({"action": "save", "sheet": sheet, "base": start["base"]})
        reply = browser.request("POST", path, message, content_type="application/json")
        return browser.get(reply.json()["next"])

    return step


def bulk_by_api(**order: Any) -> Step:
    def step(api: Api) -> bytes:
        token = json.loads(api.post("bulk-edit/", **order))["token"]
        return api.post("bulk-edit/", token=token, **order)

    return step
