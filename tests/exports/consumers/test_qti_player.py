"""The player qti-components shows the QTI 3 export in Chromium, and scores it as we do."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from string import ascii_uppercase

import pytest

from itembank.items.formats import Matrix, ShortAnswer
from tests.exports.releases import ANSWERS, MIXED, exported, ids_of, saved

pytestmark = [pytest.mark.consumer, pytest.mark.browser]

PAGE = '<!doctype html><meta charset="utf-8"><script type="module" src="/player.js"></script>'
ITEM = '<qti-item><item-container item-url="/{}.xml"></item-container></qti-item>'
SCORE = """item => {
    item.processResponse();
    return Number(item.variables.find(variable => variable.identifier === "SCORE").value);
}"""


@pytest.fixture
def site(pool, installed, tmp_path):
    folder = saved(exported(pool, "qti3"), tmp_path / "site")
    shutil.copy(
        installed / "node_modules/@citolab/qti-components/cdn/index.js", folder / "player.js"
    )
    (folder / "index.html").write_text(PAGE)
    return folder, ids_of(pool)


@pytest.fixture
def show(site, local_page):
    """Opens an item of the pool by its source ID."""
    folder, ids = site
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        local_page.goto(f"http://127.0.0.1:{server.server_port}/")

        def open_item(source_id):
            local_page.evaluate(
                "html => document.body.innerHTML = html", ITEM.format(ids[source_id])
            )
            local_page.get_by_text(" is ").first.wait_for()
            return local_page

        yield open_item
        server.shutdown()


def answer_on(page, response, answer):
    if isinstance(response, ShortAnswer):
        box = page.locator("qti-text-entry-interaction input")
        box.fill(answer)
        box.press("Tab")
        return
    for row, letter in enumerate(answer.split(",")):
        if letter == "-":
            continue
        index = ascii_uppercase.index(letter)
        if isinstance(response, Matrix):
            page.locator("qti-match-interaction input").nth(
                row * len(response.options) + index
            ).click()
        else:
            page.locator("qti-simple-choice").nth(index).click()


def test_every_format_is_scored_as_the_bank_scores_it(show):
    theirs, ours = {}, {}
    for source_id, answers in ANSWERS.items():
        response = MIXED[source_id].content.response
        theirs[source_id, None] = show(source_id).locator("qti-assessment-item").evaluate(SCORE)
        ours[source_id, None] = 0
        for answer in answers:
            page = show(source_id)
            answer_on(page, response, answer)
            theirs[source_id, answer] = page.locator("qti-assessment-item").evaluate(SCORE)
            ours[source_id, answer] = response.score(answer)
    assert theirs == ours


def test_pages_pictures_formulas_and_the_shared_stimulus_are_shown(show):
    from playwright.sync_api import expect

    page = show("single")
    expect(page.get_by_text("closely")).to_have_css("text-decoration-line", "underline")
    expect(page.get_by_alt_text("A box")).to_have_js_property("naturalWidth", 40)
    expect(page.locator("msqrt")).to_be_visible()
    expect(page.get_by_text("Tick one box.")).to_be_visible()
    page = show("guessable")
    expect(page.get_by_text("The ferry leaves at noon.")).to_be_visible()
    expect(page.get_by_alt_text("A map")).to_have_js_property("naturalWidth", 20)


def test_a_decimal_comma_is_flagged_and_not_misread(show):
    box = show("number").locator("qti-text-entry-interaction input")
    validity = {}
    for answer in ("0,3", "0.3", " -1.2e1"):
        box.fill(answer)
        validity[answer] = box.evaluate("box => box.checkValidity()")
    assert validity == {"0,3": False, "0.3": True, " -1.2e1": True}
