"""A candidate takes the exported test in mirtCAT's own web interface."""

import json
import os
import subprocess

import pytest

from tests.exports.releases import MIXED, exported, release_of, saved

pytestmark = [pytest.mark.consumer, pytest.mark.browser]

ANSWERS = {"single": "B", "multiple": "A", "multiple-partial": "B,D", "number": "0,35"}
SCRIPT = """
    source("load.R")
    options(browser = function(address) cat(address, "\\n"))
    test <- web_test()
    test$shinyGUI$time_before_answer <- 0  # else mirtCAT refuses an answer within a second
    person <- do.call(mirtCAT, test)
    cat(jsonlite::toJSON(person$scored_responses))
"""


@pytest.fixture
def server(maths, installed, tmp_path):
    specs = {name: MIXED[name] for name in ("matrix", *ANSWERS)}
    folder = saved(exported(release_of(maths, specs, kind="form"), "mirtcat"), tmp_path)
    (folder / "serve.R").write_text(SCRIPT)
    command = [installed / "r/bin/Rscript", "serve.R"]
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
    ) as process:
        yield process
        process.kill()


def test_the_web_test_shows_the_items_and_scores_as_the_bank_does(server, local_page):
    from playwright.sync_api import expect

    page = local_page
    page.goto(server.stdout.readline().strip())
    for text in ("Welcome", "begin"):
        page.locator("#Main").get_by_text(text).first.wait_for()
        page.click("#Next")
    expect(page.get_by_alt_text("A box")).to_have_js_property("naturalWidth", 40)
    expect(page.locator("mfrac")).to_be_visible()
    for number, (source_id, answer) in enumerate(ANSWERS.items(), 1):
        if source_id == "number":
            page.fill(f"[id='Item.{number}']", answer)
            page.press(f"[id='Item.{number}']", "Tab")
        else:
            for letter in answer.split(","):
                page.locator(f"input[name='Item.{number}']").nth("ABCDE".index(letter)).check()
        page.click("#Next")
    page.get_by_text("You have successfully completed").wait_for()
    page.close()
    scores = json.loads(server.communicate(timeout=60)[0].splitlines()[-1])
    assert scores == [MIXED[name].content.response.score(text) for name, text in ANSWERS.items()]
