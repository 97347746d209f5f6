"""The editor as an author meets it."""

import re

import pytest

from tests.installation import PASSWORD, api_client
from tests.pages.clipboard import WORD, png, rtf, wav

pytestmark = pytest.mark.browser

ID, TIMEOUT = "M0011111", 120_000
IMPORTED_FORMULA = "<math><mroot><mi>x</mi><mn>3</mn></mroot><mo>−</mo><mn>1</mn></math>"
IMPORTED_TABLE = (
    '<table><caption>Rolls <i>sold</i></caption><tbody><tr><th colspan="2" scope="col">Day</th>'
    "</tr><tr><td>a</td><td>7</td></tr></tbody></table>"
)
IMPORTED_LIST = '<ol start="3" type="a"><li>one</li></ol>'
SEND = """(element, {kind, texts, file}) => {
    const data = new DataTransfer();
    for (const [type, text] of Object.entries(texts)) data.setData(type, text);
    if (file) data.items.add(new File([new Uint8Array(file)], "a.png", {type: "image/png"}));
    const {x, y} = element.getBoundingClientRect(), options = {bubbles: true, cancelable: true};
    element.dispatchEvent(kind === "paste"
        ? new ClipboardEvent(kind, {...options, clipboardData: data})
        : new DragEvent(kind, {...options, dataTransfer: data, clientX: x + 9, clientY: y + 9}));
}"""


class Author:
    def __init__(self, page, url, name):
        self.page, self.bank = page, f"{url}/banks/main"
        page.goto(f"{url}/sign-in/")
        page.locator("[name=username]").fill(name)
        page.locator("[name=password]").fill(PASSWORD)
        with page.expect_navigation():
            page.keyboard.press("Enter")

    def open(self, path):
        self.page.goto(f"{self.bank}/{path}")

    def field(self, name):
        return self.page.get_by_role("textbox", name=name, exact=True)

    def add(self, name, text):
        # The editor puts its cursor in place 20 ms after it gets the focus.
        self.field(name).evaluate("e => (e.focus(), new Promise(done => setTimeout(done, 20)))")
        self.page.keyboard.press("Control+End")
        self.page.keyboard.type(text)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def follow(self, name):
        self.page.get_by_role("main").get_by_role("link", name=name).first.click()

    def sees(self, text):
        self.page.get_by_role("main").get_by_text(text).locator("visible=true").first.wait_for()

    def choose_file(self, button, name, data):
        with self.page.expect_file_chooser() as chooser:
            self.press(button)
        chooser.value.set_files({"name": name, "mimeType": "", "buffer": data})

    def finish_dialog(self, name, text):
        self.field(name).fill(text)
        self.page.keyboard.press("Enter")
        self.page.get_by_role("dialog").wait_for(state="hidden")

    def finds_it_accessible(self):
        from axe_playwright_python.sync_playwright import Axe

        found = Axe().run(self.page).response["violations"]
        serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
        assert [(f["id"], [node["html"] for node in f["nodes"]]) for f in serious] == []


@pytest.fixture
def site(installation):
    token = installation.administrator_token()
    installation.json("create-bank", "main")
    with installation.serving() as server, api_client(server, token, "main") as api:
        yield server.url, api


def imported_item(api):
    content = {
        "pages": [f"<div>Take {IMPORTED_FORMULA}.</div>{IMPORTED_TABLE}{IMPORTED_LIST}<p>End</p>"],
        "question": "<div><strong>How</strong>  many?</div>",
        "response": {"format": "single_choice", "options": ["<p>6</p>", "7", "8"], "key": 1},
    }
    item = {"domain": "M", "subdomain": "1", "demand": "1", "title": "Rolls", "content": content}
    return api.post("items/", json=item).json()


def test_an_author_writes_an_item_with_a_table_a_picture_and_a_formula(page, site):
    url, api = site
    author = Author(page, url, "admin")
    author.open("items/")
    author.follow("New item")
    author.sees("Choose how to start")
    author.finds_it_accessible()
    author.follow("Single choice")
    author.sees("There is no key yet")
    author.field("Title").fill("The bakery")
    page.get_by_label("Subdomain").select_option(label="Quantity")
    page.get_by_label("Demand").select_option(label="Reproduction")

    author.add("Stimulus", "A baker sells 2*3*4 rolls.")
    author.choose_file("Insert a picture", "tray.png", png())
    author.finish_dialog("Alt text", "A tray")
    page.locator("#pages img[alt='A tray']").wait_for()
    author.press("Insert a table")
    page.get_by_label("Rows", exact=True).fill("2")
    author.press("OK")
    page.locator("#pages table").wait_for()
    page.keyboard.type("Day")
    for cell in ("Rolls", "Monday", "24"):
        page.keyboard.press("Tab")
        page.keyboard.type(cell)

    author.add("Question", "What is ")
    page.keyboard.press("Alt+=")
    page.locator("math-field:focus-within").wait_for()
    page.keyboard.type("3/4", delay=50)
    page.wait_for_function("() => document.getElementById('latex').value.includes('4')")
    author.finds_it_accessible()
    page.keyboard.press("Enter")
    page.locator("#question mfrac").wait_for()
    page.keyboard.type(" of them?")
    for letter, text in zip("ABCD", ("18", "6", "6", "32"), strict=True):
        author.add(f"Option {letter}", text)
    author.sees("These options are the same: B, C.")
    author.press("Remove: Option A")
    author.press("Bring back what was removed")
    author.press("Remove: Option C")
    page.get_by_label("Option A is right").check()
    author.press("Move down: Option A")

    trial = page.get_by_role("form", name="The candidate’s view")
    page.locator("#preview .option:nth-of-type(2)", has_text="18").click()
    trial.get_by_label("Small screen").check()
    author.press("Check my answer")
    author.sees("1 of 1 point")
    assert trial.locator(".candidate").bounding_box()["width"] == 360
    author.finds_it_accessible()

    author.sees("Your text is kept")
    page.reload()
    author.sees("you left unsaved")
    author.press("Save and close")
    author.sees(f"saved as the draft {ID}")
    content = api.get(f"items/{ID}/").json()["content"]
    assert re.sub("[0-9a-f]{64}", "#", content["pages"][0]) == (
        '<p>A baker sells 2*3*4 rolls.<img src="media/#.png" alt="A tray"></p><table><tbody>'
        "<tr><th>Day</th><th>Rolls</th></tr><tr><td>Monday</td><td>24</td></tr></tbody></table>"
    )
    assert re.fullmatch(
        "<p>What is <math.*<mn>3</mn>.*<mn>4</mn>.*</math> of them\\?</p>", content["question"]
    )
    assert content["response"] == {
        "format": "single_choice",
        "options": ["6", "18", "32"],
        "key": 1,
    }


def test_imported_content_survives_editing_and_the_comparison_shows_what_changed(page, site):
    url, api = site
    before = imported_item(api)
    author = Author(page, url, "admin")
    author.open(f"items/{ID}/")
    author.follow("Edit")
    author.add("Question", "x")
    page.keyboard.press("Backspace")
    page.locator("#pages .formula").dblclick()
    assert author.field("Or as LaTeX").input_value() == r"\sqrt[3]{x}-1"
    author.press("OK")
    author.press("Save and close")
    author.sees("Everything is saved")
    assert api.get(f"items/{ID}/").json()["revision"] == 1

    author.follow("Edit")
    author.add("Stimulus", " of the tale")
    author.sees("All changes are saved")
    edited = api.get(f"items/{ID}/").json()["content"]
    assert edited["pages"] == [
        f"<p>Take {IMPORTED_FORMULA}.</p>{IMPORTED_TABLE}{IMPORTED_LIST}<p>End of the tale</p>"
    ]
    assert edited | {"pages": []} == before["content"] | {"pages": []}

    author.press("+ Add a page")
    author.field("Page 2").evaluate(
        SEND, {"kind": "paste", "texts": {"text/html": WORD, "text/rtf": rtf()}}
    )
    page.locator("#preview .page:nth-of-type(2) mfrac").wait_for()
    author.field("Option C").evaluate(
        SEND, {"kind": "drop", "texts": {}, "file": list(png("gold"))}
    )
    author.finish_dialog("Alt text", "")
    author.sees("A picture has no alt text")
    author.add("Instruction", "Listen. ")
    author.choose_file("Insert audio or video", "bell.wav", wav())
    author.finish_dialog("Short description", "A bell")
    page.wait_for_function("() => document.querySelector('#preview audio')?.seekable.length")
    assert page.evaluate("document.querySelector('#preview audio').seekable.end(0)") == 2
    page.get_by_label("Option C is right").check()
    author.press("Save and close")
    page.wait_for_url(f"**/items/{ID}/")

    author.follow("History")
    author.sees("Save 1")
    author.finds_it_accessible()
    author.follow("Compare any two")
    page.get_by_label("Before").select_option(f"{ID}@1")
    author.press("Compare")
    author.sees("Changed: Page 1, Page 2, Instruction, Option C, Key.")
    assert page.locator("ins").first.inner_text() == "of the tale"
    assert page.locator("ins img").count() == 2
    author.finds_it_accessible()
    author.press(f"Restore {ID}, save 1")
    author.sees("The earlier text is now the draft")
    assert api.get(f"items/{ID}/").json()["content"] == before["content"]


def test_neither_of_two_editors_loses_text(page, site, installation):
    url, api = site
    imported_item(api)
    installation.json("create-user", "colleague", "--admin", input=PASSWORD)
    author = Author(page, url, "admin")
    colleague = Author(page.context.browser.new_page(), url, "colleague")
    colleague.page.set_default_timeout(TIMEOUT)
    for each in (author, colleague):
        each.open(f"items/{ID}/edit/")
    colleague.add("Question", " Two asks.")
    colleague.add("Option A", " dozen")
    colleague.press("Save and close")
    colleague.page.wait_for_url(f"**/items/{ID}/")

    author.add("Question", " One asks.")
    author.field("Title").fill("Buns")
    author.sees("colleague has saved in the meantime")
    author.press("Save and close")
    author.sees("Someone else changed the same part")
    author.finds_it_accessible()
    author.press("Save")
    author.sees("Both texts are saved")
    saved = api.get(f"items/{ID}/").json()
    assert (saved["title"], saved["options"][0]) == ("Buns", "6 dozen")
    assert saved["text"].endswith("How many? Two asks. How many? One asks.")


def test_a_stimulus_is_written_by_keyboard_and_outlasts_a_lost_connection(page, site):
    url, api = site
    author = Author(page, url, "admin")
    author.open("stimuli/new/")
    author.field("Title").fill("The ferry")
    page.route("**/stimuli/new/", lambda route: route.fulfill(body="<p>Sign in</p>"))
    author.add("Text", "It leaves ")
    for key in ("Alt+F10", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    page.keyboard.type("at noon")
    author.sees("Not saved: the server cannot be reached")
    page.unroute("**/stimuli/new/")
    author.sees("Your text is kept")
    author.finds_it_accessible()
    page.get_by_role("button", name="Save and close").press("Enter")
    author.sees("Everything is saved")
    author.finds_it_accessible()
    assert api.get("stimuli/").json()["results"][0]["pages"] == ["<p>It leaves <i>at noon</i></p>"]
