"""The tutorial's loop through the REST API."""

import io
import zipfile

import pytest
from django.core.files.base import ContentFile
from django.core.management import call_command
from rest_framework.test import APIClient

from tests.tutorial import (
    AUTUMN,
    FILES,
    LEAKED,
    MENDED,
    MISKEYED,
    NEW,
    SPRING,
    candidates,
    true_difficulty,
)

BANK = "/api/banks/main/"
CONTENT = {
    "question": "<p>Which is even?<script>x()</script></p>",
    "response": {"format": "single_choice", "options": ["3", "4"], "key": 1},
}


def upload(path):
    return ContentFile(path.read_bytes(), path.name)


class Program:
    """A client that knows only the routes, and waits for each job."""

    def __init__(self, token, run_jobs, folder):
        self.client = APIClient(headers={"Authorization": f"Bearer {token}"})
        self.run_jobs, self.folder = run_jobs, folder

    def get(self, route):
        response = self.client.get(BANK + route)
        assert response.status_code == 200, response.content
        return response.json()

    def post(self, route, format="json", **body):
        url = route if route.startswith("/") else BANK + route
        response = self.client.post(url, body, format=format)
        assert response.status_code in (200, 201, 202, 204), response.content
        if response.status_code != 202:
            return response
        self.run_jobs()
        job = self.get(f"jobs/{response.json()['id']}/")
        assert job["state"] == "done", job
        return job["result"]

    def import_and_approve(self, *names):
        self.post("item-imports/", "multipart", files=[upload(FILES / name) for name in names])
        drafts = self.get("items/?status=draft")["results"]
        read = [{"id": item["id"], "revision": item["revision"]} for item in drafts]
        self.post("review/approve/", items=read)

    def give(self, mode, test, batch, **options):
        """Lets the candidates take the test, and imports their answers."""
        source = self.folder / ("answers.xlsx" if mode == "paper" else "bundle.zip")
        answers = self.folder / f"{batch}.csv"
        source.write_bytes(test)
        candidates(mode, source, answers)
        return self.post("batches/", "multipart", file=upload(answers), **options)

    def give_on_paper(self, design, copies, date):
        printed = self.post(f"designs/{design}/prints/", copies=copies)
        sheet = zipfile.ZipFile(io.BytesIO(printed.getvalue())).read("answers.xlsx")
        return self.give("paper", sheet, design, date=date)

    def calibrate_and_adopt(self, **options):
        run = self.post("calibrations/", domain="N", model="rasch", **options)["run"]
        return self.post(f"runs/{run}/adopt/").json()["adopted"]


@pytest.fixture
def api(signed_in):
    return signed_in("maintainer")


@pytest.fixture
def program(command, django_user_model, run_jobs, tmp_path):
    django_user_model.objects.create_superuser("admin")
    return Program(command("create-token", "admin")["token"], run_jobs, tmp_path)


def test_a_program_goes_from_a_framework_to_the_second_release_and_its_backup(
    program, installation
):
    program.post(
        "/api/banks/", "multipart", bank="main", framework=upload(FILES / "framework.toml")
    )
    program.import_and_approve("slides.pptx", "items.csv")
    program.post("pilots/", name="trial", sections=[{"domain": "N", "length": 12, "block": 4}])
    assert program.give_on_paper("trial", 50, "2026-02-10")["persons"] == 300

    tasks = program.get("tasks/")["results"]
    assert [task["item"] for task in tasks if task["kind"] == "likely_miskey"] == [MISKEYED]
    assert program.post(f"items/{MISKEYED}/correct-key/", key="B").json()["id"] == MENDED
    assert sorted(program.calibrate_and_adopt()) == SPRING

    program.post("pools/", name="short", domain="N", cat_settings={"max_length": 12})
    simulation = program.post("simulations/", pool="short", examinees=500)["simulation"]
    assert program.get(f"simulations/{simulation}/")["mean_length"] == 12
    assert program.post("releases/", pool="short", name="spring").json()["items"] == SPRING
    bundle = program.client.get(f"{BANK}releases/spring/exports/bundle/").getvalue()

    program.give("adaptive", bundle, "tests", release="spring")
    alarms = [item for item in program.get("drift/N/")["items"] if item["alarm"]]
    assert [(item["id"], item["since"]) for item in alarms] == [(LEAKED, "2026-07")]
    program.post(f"items/{LEAKED}/drift-decision/", action="retire")
    assert program.get("releases/spring/")["withdrawn"] == [LEAKED]

    program.import_and_approve("new-items.csv")
    program.post("forms/", name="paper", domain="N", length=16, uncalibrated=4)
    program.give_on_paper("paper", 200, "2026-10-12")
    assert sorted(program.calibrate_and_adopt(batches=["paper"], form=True)) == NEW

    assert program.post("releases/", pool="short", name="autumn").json()["items"] == AUTUMN
    approved = program.get("items/?status=approved")["results"]
    banked = {item["id"]: item["parameters"] for item in approved}
    for id in AUTUMN:
        assert banked[id]["b"] == pytest.approx(true_difficulty(id), abs=3 * banked[id]["se_b"]), id

    (installation.folder / "backup.zip").write_bytes(program.post("/api/backups/").getvalue())
    installation.json("restore", "backup.zip")
    restored = installation.json("items", "main", "--status", "approved")["items"]
    assert {item["id"]: item["parameters"] for item in restored} == banked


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
