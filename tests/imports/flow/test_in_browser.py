import pytest

from tests.imports.flow.visitor import faulty_deck
from tests.installation import PASSWORD
from tests.test_loop_in_browser import Person

pytestmark = pytest.mark.browser


def upload(person, what, name, data):
    person.open("Items" if what == "items" else "Responses")
    person.follow(f"Import {what}")
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    person.page.locator("input[type=file]").first.set_input_files(file)
    person.press("Show the preview")


def serious_findings(page):
    from axe_playwright_python.sync_playwright import Axe

    found = Axe().run(page).response["violations"]
    return [one["id"] for one in found if one["impact"] in ("serious", "critical")]


def test_a_faulty_deck_and_a_file_with_a_missing_code_are_mended_and_imported(page, installation):
    from playwright.sync_api import expect

    installation.json("create-bank", "main")
    installation.json("create-user", "admin", "--admin", input=PASSWORD)
    person = Person(page, installation.home)
    with installation.serving() as server:
        page.goto(f"{server.url}/banks/main/")
        page.locator("input[name=username]").fill("admin")
        page.locator("input[name=password]").fill(PASSWORD)
        person.press("Sign in")

        upload(person, "items", *faulty_deck())
        unkeyed = page.get_by_role("article", name="slide 2")
        unkeyed.get_by_label("B", exact=True).check()
        expect(unkeyed.get_by_role("img", name="The slide")).to_have_js_property(
            "naturalWidth", 1280
        )
        expect(unkeyed.get_by_label("B", exact=True)).to_be_checked()
        assert serious_findings(page) == []
        page.get_by_label("Where do items belong").select_option("M:2:1")
        page.get_by_role("article", name="slide 4").get_by_label("Leave out").check()
        person.press("Apply my changes")
        person.sees("New (3)")
        person.press("Import")
        person.follow("See every slide and row")
        person.sees("Left out by choice")

        upload(person, "responses", "pilot.csv", b"person,M0011121,M0021121\na,1,9\nb,0,1\n")
        page.get_by_label("“9” means").select_option("omitted")
        assert serious_findings(page) == []
        person.press("Apply my changes")
        person.sees("With those omitted")
        person.press("Import")
        person.follow("See the batch")
    assert [item["key"] for item in installation.json("items", "main")["items"]] == [[2], [1], [0]]
    assert not list(installation.home.rglob("upload-*"))
