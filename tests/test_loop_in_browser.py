"""The tutorial's loop through the pages, from a new installation on."""

import csv
import json
import zipfile

import pytest

from tests.installation import PASSWORD, Installation
from tests.tutorial import AUTUMN, FILES, LEAKED, MISKEYED, SPRING, candidates

pytestmark = pytest.mark.browser


class Person:
    """Goes only by links and labels, and never types an address."""

    def __init__(self, page, folder):
        self.page, self.folder = page, folder
        self.main = page.get_by_role("main")

    def follow(self, name):
        self.main.get_by_role("link", name=name).first.click()

    def open(self, section):
        self.page.get_by_role("navigation").get_by_role("link", name=section, exact=True).click()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).first.click()

    def type(self, label, text):
        self.main.get_by_label(label, exact=True).fill(text)

    def tick(self, label):
        self.main.get_by_label(label).first.check()

    def sees(self, text):
        self.main.get_by_text(text).first.wait_for()

    def choose(self, *files):
        self.main.locator("input[type=file]").first.set_input_files(files)

    def download(self, name, click=None):
        with self.page.expect_download() as download:
            (click or self.press)(name)
        path = self.folder / download.value.suggested_filename
        download.value.save_as(path)
        return path

    def upload(self, *files, day=None):
        self.choose(*files)
        self.press("Show the preview")
        if day:
            self.type("Day of the test", day)
            self.press("Apply my changes")
        self.press("Import")
        self.sees("Done")

    def approve_all(self, count):
        self.open("Review")
        self.tick("Tick all")
        self.press("Approve the ticked items")
        self.sees(f"{count} items approved")

    def give_on_paper(self, batch, copies, day):
        self.press("Print booklets")
        self.page.get_by_role("heading", name="Booklet 1").wait_for()
        self.page.go_back()
        self.type("Copies of each booklet", str(copies))
        answers = self.folder / f"{batch}.csv"
        candidates("paper", self.download("Data-entry sheet"), answers)
        self.follow("Import the answers")
        self.upload(answers, day=day)

    def adopt(self, count):
        self.follow("Review and adopt")
        self.press("Adopt the ticked estimates")
        self.sees(f"{count} estimates adopted")

    def freeze_and_download(self, name):
        self.type("Name", name)
        self.press("Freeze the release")
        self.follow("Bundle")
        return self.download("Download")


def release_in(bundle):
    """Its item IDs and its test length."""
    release = json.loads(zipfile.Path(bundle, "release.json").read_bytes())
    return [item["id"] for item in release["items"]], release["cat_settings"]["max_length"]


def set_up_a_bank(person):
    person.type("User name", "admin")
    person.type("Password", PASSWORD)
    person.type("Password again", PASSWORD)
    person.press("Create the administrator")
    person.follow("New bank")
    person.type("Name", "Skills")
    person.tick("I work alone")
    person.choose(FILES / "framework.toml")
    person.press("Create bank")


def import_and_review_items(person):
    person.follow("Import items")
    person.upload(FILES / "slides.pptx", FILES / "items.csv")
    person.follow("Review the drafts")
    person.follow(SPRING[0])
    person.main.get_by_role("radio", name="€6.40").check()
    person.press("Check my answer")
    person.sees("1 of 1 point")
    person.tick("Tick all")
    person.press("Approve")
    person.approve_all(23)


def pilot_mend_the_key_and_calibrate(person):
    person.follow("Design a pilot")
    person.type("Name", "trial")
    person.type("Items a booklet", "12")
    person.type("In blocks of", "4")
    person.press("Design the pilot")
    person.give_on_paper("pilot", 50, "2026-02-10")
    person.open("Tasks")
    person.follow(MISKEYED)
    person.press("Make B the key")
    person.sees("The key is corrected")
    person.open("Calibration")
    person.follow("New calibration")
    person.press("Calibrate")
    person.adopt(24)


def simulate_and_release(person):
    person.open("Simulation")
    person.follow("New simulation")
    person.type("Test length", "12")
    person.press("Simulate")
    person.follow("Use these settings")
    person.type("Name", "short")
    person.press("Save the pool")
    person.follow("Check and release")
    return person.freeze_and_download("spring")


def retire_the_leaked_item(person, bundle):
    candidates("adaptive", bundle, person.folder / "tests.csv")
    person.open("Responses")
    person.follow("Import responses")
    person.upload(person.folder / "tests.csv")
    person.open("Drift")
    person.follow("Decide")
    person.sees(LEAKED)
    person.sees("logits easier since 2026-07")
    person.tick("Retire the item")
    person.press("Confirm the decision")
    person.sees("These releases still hold it: spring")


def write_new_items(person):
    with (FILES / "new-items.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        person.open("Items")
        person.follow("New item")
        person.follow("Single choice")
        for label in ("Subdomain", "Demand"):
            person.main.get_by_label(label).select_option(label=row[label.lower()])
        for label in ("Title", "Question", *(f"Option {letter}" for letter in "ABCD")):
            box = person.main.get_by_role("textbox", name=label, exact=True)
            box.fill(row[label.lower().replace(" ", "_")])
        person.tick(f"Option {row['key']} is right")
        person.press("Save and close")
        person.sees("saved as the draft")
    person.approve_all(4)


def link_a_paper_form(person):
    person.open("Pilots and forms")
    person.follow("Assemble forms")
    person.type("Name", "autumn-form")
    person.type("Items a form", "16")
    person.type("Of these, uncalibrated", "4")
    person.press("Assemble")
    person.give_on_paper("paper", 200, "2026-10-12")
    person.open("Calibration")
    person.follow("Link a paper form")
    person.main.get_by_role("checkbox", name="paper", exact=True).check()
    person.press("Link the form")
    person.adopt(4)


def release_again(person):
    person.open("Releases")
    person.follow("spring")
    person.follow("Release again")
    return person.freeze_and_download("autumn")


def back_up(person):
    person.open("Administration")
    person.open("Backup")
    person.type("Password", PASSWORD)
    person.press("Confirm")
    person.press("Make a backup")
    return person.download("Download the backup", person.follow)


def test_a_new_user_goes_from_a_framework_to_the_second_release_and_its_backup(
    page, installation, tmp_path
):
    person = Person(page, tmp_path)
    with installation.serving() as server:
        page.goto(server.wait_for(r"administrator: (\S+)"))
        set_up_a_bank(person)
        import_and_review_items(person)
        pilot_mend_the_key_and_calibrate(person)
        spring = simulate_and_release(person)
        assert release_in(spring) == (SPRING, 12)
        retire_the_leaked_item(person, spring)
        write_new_items(person)
        link_a_paper_form(person)
        autumn = release_again(person)
        assert release_in(autumn) == (AUTUMN, 12)
        backup = back_up(person)

    (tmp_path / "restored").mkdir()
    restored = Installation(tmp_path / "restored")
    restored.json("restore", backup)
    [file] = restored.json(
        "export", "skills", "--release", "autumn", "--format", "bundle", "--out", restored.folder
    )["files"]
    assert zipfile.Path(file, "release.json").read_bytes() == (
        zipfile.Path(autumn, "release.json").read_bytes()
    )
