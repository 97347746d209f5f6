"""Review and rights as a new user meets them."""

import pytest

from tests.installation import PASSWORD, api_client
from tests.pages.test_editor_in_browser import Author

pytestmark = pytest.mark.browser

FIRST, SECOND = "M0011111", "M0021111"


class Person(Author):
    def __init__(self, page, url, name):
        page.context.clear_cookies()
        super().__init__(page, url, name)

    def go_to(self, section):
        menu = self.page.get_by_role("navigation", name="Bank")
        with self.page.expect_navigation():
            menu.get_by_role("link", name=section, exact=True).click()

    def use(self, role, name, key="Enter"):
        """By keyboard alone."""
        target = self.page.get_by_role(role, name=name, exact=True)
        target.wait_for()
        for _stop in range(80):
            if target.evaluate("element => element === document.activeElement"):
                return self.page.keyboard.press(key)
            self.page.keyboard.press("Tab")
        pytest.fail(f"The Tab key does not reach {name}.")


@pytest.fixture
def site(installation):
    token = installation.administrator_token()
    installation.json("create-bank", "main")
    installation.json("create-user", "guest", input=PASSWORD)
    with installation.serving() as server, api_client(server, token, "main") as api:
        api.post("members/", json={"username": "guest", "roles": ["guest_reviewer"]})
        for title in ("Rolls", "Buns"):
            content = {
                "question": f"<p>How many {title.lower()} are a dozen?</p>",
                "response": {"format": "single_choice", "options": ["10", "12"], "key": 0},
            }
            item = {"domain": "M", "subdomain": "1", "demand": "1", "title": title}
            api.post("items/", json=item | {"content": content})
        yield server.url, api


def assign_both(writer):
    writer.open("review/")
    writer.page.get_by_label("Tick all").check()
    writer.page.get_by_label("Reviewer", exact=True).select_option("guest")
    writer.page.get_by_label("Answers before seeing the key").check()
    writer.finds_it_accessible()
    writer.press("Send the ticked items for review")
    writer.sees("2 items are in review")


def find_the_wrong_key(guest, page):
    guest.follow("main")
    guest.sees("To review")
    guest.finds_it_accessible()
    guest.use("link", "Start reviewing")
    guest.sees("Answer as a candidate would")
    page.get_by_role("radio", name="B 12").check()
    guest.use("button", "Answer and show the key")
    guest.sees("Differs from the key")
    guest.use("checkbox", "It suits the target group", "Space")
    guest.field("Note to the author").press_sequentially("No, a dozen is 12, @ad")
    guest.use("button", "@admin")
    guest.field("New comment").fill("A nice context.")
    guest.use("button", "Add comment")
    page.locator(".thread").get_by_text("A nice context.").wait_for()
    assert guest.field("Note to the author").input_value() == "No, a dozen is 12, @admin "
    guest.finds_it_accessible()
    guest.use("button", "Ask for changes")
    guest.sees(f"{FIRST} goes back to its author")
    guest.sees("How many buns")


def correct_it(writer, page, api):
    page.get_by_role("link", name="Notices").click()
    writer.follow(f"guest asks for changes to {FIRST}")
    writer.sees("No, a dozen is 12")
    content = api.get(f"items/{FIRST}/").json()["content"]
    content["response"]["key"] = 1
    api.put(f"items/{FIRST}/", json={"revision": 1, "content": content})
    page.reload()
    thread = page.locator(".thread", has_text="a dozen is 12")
    thread.get_by_text("Reply", exact=True).click()
    thread.get_by_label("Your reply").fill("Corrected.")
    thread.get_by_role("button", name="Send reply").click()
    thread.locator("article", has_text="Corrected.").wait_for()
    thread.get_by_role("button", name="Resolve").click()
    writer.sees("Resolved")
    writer.finds_it_accessible()
    writer.press("Send for review")
    writer.sees("1 item is in review")


def record_a_licence(maintainer, page, api):
    api.put(f"items/{FIRST}/rights/", json={"source": "A textbook"})
    maintainer.follow("main")
    maintainer.go_to("Rights")
    maintainer.follow("New licence")
    maintainer.field("Rights holder").fill("A publisher")
    maintainer.press("Save licence")
    file = {"name": "contract.pdf", "mimeType": "application/pdf", "buffer": b"%PDF"}
    page.get_by_label("A contract, letter or e-mail").set_input_files(file)
    maintainer.press("Add file")
    maintainer.sees("The file is kept")
    maintainer.finds_it_accessible()
    maintainer.go_to("Rights")
    maintainer.use("checkbox", FIRST, "Space")
    page.get_by_label("Licence for the ticked items").select_option(label="A publisher")
    maintainer.finds_it_accessible()
    maintainer.use("button", "Give them this licence")
    maintainer.sees("All rights are in order")


def test_a_guest_asks_for_changes_compares_and_approves_and_the_rights_get_clarified(page, site):
    url, api = site
    assign_both(Person(page, url, "admin"))
    find_the_wrong_key(Person(page, url, "guest"), page)
    correct_it(Person(page, url, "admin"), page, api)

    guest = Person(page, url, "guest")
    guest.open(f"items/{SECOND}/review/")
    page.keyboard.press("n")
    guest.use("link", "See what changed")
    guest.sees("Changed: Key.")
    guest.use("link", "Review and comments")
    guest.use("checkbox", "Tick all", "Space")
    guest.use("button", "Approve")
    guest.sees(f"{FIRST} is approved")
    review = api.get(f"items/{FIRST}/review/").json()
    assert (review["stage"], review["key"]) == ("approved", "B")
    assert [(s["outcome"], s["revision"], len(s["confirmed"])) for s in review["steps"]] == [
        ("in_review", 1, 0),
        ("changes_requested", 1, 1),
        ("in_review", 2, 0),
        ("approved", 2, 10),
    ]
    record_a_licence(Person(page, url, "admin"), page, api)
