import pytest

from tests.pages.test_editor_in_browser import Author, site  # noqa: F401

pytestmark = pytest.mark.browser

QUESTIONS = {
    "Rolls": "How many rolls are on seven full trays of the bakery?",
    "More rolls": "How many rolls are on nine full trays of the bakery?",
    "Fence": "How long is a fence around the garden?",
}


def test_a_maintainer_edits_in_bulk_and_plans_by_keyboard(page, site, installation):  # noqa: F811
    url, api = site
    for title, question in QUESTIONS.items():
        content = {"question": question, "response": {"format": "essay", "points": 1}}
        item = {"domain": "M", "subdomain": "1", "demand": "1", "title": title, "content": content}
        api.post("items/", json=item).raise_for_status()
    api.post("fields/", json={"name": "School year", "kind": "number"}).raise_for_status()
    installation.json("approve", "main", "M0011111")
    ann = Author(page, url, "admin")

    checked = set()

    def enter(name, role="button"):
        if (heading := page.locator("h1").inner_text()) not in checked:
            checked.add(heading)
            ann.finds_it_accessible()
        with page.expect_navigation():
            page.get_by_role(role, name=name, exact=True).first.press("Enter")

    ann.open("items/")
    page.get_by_text("More filters").press("Enter")
    ann.field("Search").fill("BAKERY")
    enter("Apply filters")
    page.get_by_label("Tick all on this page").press("Space")
    enter("Edit the ticked items")
    ann.field("Add tags").fill("bread")
    page.get_by_label("Demand").select_option("Connections")
    enter("Preview")
    ann.sees("New version")
    assert api.get("items/M0011122/").status_code == 404
    enter("Apply the changes")
    ann.sees("2 items are changed.")
    tagged = api.get("items/", params={"tag": "bread"}).json()["results"]
    assert [item["id"] for item in tagged] == ["M0011122", "M0021121"]
    assert api.get("items/M0011111/").json()["status"] == "approved"

    enter("M0011122 Rolls", "link")
    enter("Make enemies")
    ann.sees("will not meet")
    enter("Change details", "link")
    enter("Framework", "link")
    enter("Edit Mathematics", "link")
    page.get_by_role("group", name="Subdomains").get_by_label("Add").fill("Proof")
    enter("Save domain")
    enter("Planning", "link")
    enter("Edit targets", "link")
    page.get_by_label("Items in the finished pool").fill("20")
    enter("Save targets")
    page.get_by_role("checkbox", name="Proof").first.press("Space")
    page.get_by_label("Author").select_option("admin")
    enter("Assign the ticked gaps")
    ann.sees("admin is asked to write them.")
