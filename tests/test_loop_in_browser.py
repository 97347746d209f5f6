"""The whole loop through the pages, from a new installation on."""

import csv
import io
import zipfile

import pytest

from tests.installation import PASSWORD
from tests.samples import IDS, item_table, wide_answers

pytestmark = pytest.mark.browser


class Person:
    def __init__(self, page):
        self.page = page

    def follow(self, name):
        self.page.get_by_role("main").get_by_role("link", name=name).first.click()

    def open(self, section):
        menu = self.page.get_by_role("navigation", name="Bank")
        menu.get_by_role("link", name=section, exact=True).click()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def type(self, label, text):
        self.page.get_by_label(label, exact=True).fill(text)

    def sees(self, text):
        self.page.get_by_role("main").get_by_text(text).first.wait_for()

    def upload(self, what, name, text):
        self.open("Overview")
        self.follow(f"Import {what}")
        file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
        self.page.locator("input[type=file]").first.set_input_files(file)
        self.press("Show the preview")
        self.press("Import")
        self.sees("Done")

    def release_and_download(self, name):
        """The IDs in the pool."""
        self.open("Releases")
        self.follow("New release")
        self.type("Name", name)
        self.press("Freeze the release")
        self.follow("catsim")
        with self.page.expect_download() as download:
            self.press("Download")
        listing = zipfile.ZipFile(download.value.path()).read("items.csv").decode()
        return [row["id"] for row in csv.DictReader(io.StringIO(listing))]


def test_from_upload_to_download_and_from_an_alarm_to_a_release_without_the_item(
    page, installation
):
    person = Person(page)
    with installation.serving() as server:
        page.goto(server.wait_for(r"administrator: (\S+)"))
        person.type("User name", "admin")
        person.type("Password", PASSWORD)
        person.type("Password again", PASSWORD)
        person.press("Create the administrator")
        person.follow("New bank")
        person.type("Name", "Arithmetic")
        person.press("Create bank")

        person.upload("items", "items.csv", item_table())
        person.open("Items")
        person.follow(IDS[1])
        page.get_by_role("radio").first.check()
        person.press("Check my answer")
        person.sees("1 of 1 point")
        person.open("Review")
        page.get_by_label("Tick all").check()
        person.press("Approve the ticked items")
        person.sees("10 items approved")

        person.upload("responses", "pilot.csv", wide_answers())
        person.open("Calibration")
        person.follow("New calibration")
        person.press("Calibrate")
        person.follow("See the result")
        person.follow("Review and adopt")
        person.press("Adopt the ticked estimates")
        assert person.release_and_download("first") == IDS

        person.upload("responses", "february.csv", wide_answers(2, shift=-1.2, persons=1000))
        person.open("Drift")
        person.follow("Decide")
        person.sees("logits easier since 2026-02")
        page.get_by_label("Retire the item").check()
        person.press("Confirm the decision")
        person.sees("These releases still hold it: first")
        assert person.release_and_download("second") == IDS[1:]
