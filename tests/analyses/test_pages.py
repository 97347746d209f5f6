import re
from html import unescape
from xml.etree import ElementTree

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from itembank.accounts.actors import OPERATOR
from itembank.analyses.models import Run
from itembank.banks.administration import create_bank
from itembank.items.formats import Essay, ShortAnswer
from tests.analyses.data import DIFFICULTIES, draw, letters, store, store_miskeyed
from tests.builders import CHOICE, make_batch, make_items
from tests.pages.editing import Window

HOME = "/banks/main"


@pytest.fixture
def maintainer(signed_in):
    return signed_in("maintainer")


@pytest.fixture
def start(maintainer, run_jobs):
    """Submits a form, lets its job run and gives the address of the run that it leads to."""

    def submit(address, **fields):
        job = maintainer.post(HOME + address, fields)
        assert job.status_code == 302, job.text
        run_jobs()
        return re.fullmatch(r"/banks/main/runs/\d+/", maintainer.get(job.url).url)[0]

    return submit


@pytest.fixture
def rich(bank, items, rng):
    """Raw answers in two domains, with positions and a covariate."""
    versions = items + make_items(bank.domain("L"), 4)
    columns = {
        "position": np.argsort(rng.random((300, 16)), axis=1) + 1,
        "covariate:sex": rng.choice(["f", "<b>m</b>"], (300, 1)),
    }
    table = letters(rng, draw(rng, np.r_[DIFFICULTIES, np.zeros(4)], 300))
    return store(versions, table, columns=columns)


def charts_on(client, address):
    """The number of charts on a page, each of which must be a drawing."""
    page = client.get(address)
    assert page.status_code == 200 and "<b>m" not in page.text
    sources = re.findall(r'<img class="chart" src="([^"]+/charts/[^"]+)"', page.text)
    for source in sources:
        assert ElementTree.fromstring(client.get(unescape(source)).content).tag.endswith("svg")
    return len(sources)


def ticked(page):
    return re.findall(r'name="items" value="(\w+)"[^>]* checked', page.text)


def test_an_empty_bank_says_what_to_do_next(maintainer):
    for address in ("/calibration/", "/calibration/new/"):
        assert "Import a file of responses first" in maintainer.get(HOME + address).text


def test_a_calibration_goes_from_the_form_to_adoption(items, pilot, maintainer, start, adopted):
    run = start("/calibration/new/", domain="M", model="rasch")
    page = maintainer.get(run + "adopt/")
    assert "defines the scale" in page.text and ticked(page) == list(map(str, items))
    done = maintainer.post(run + "adopt/", {"items": ticked(page)[:3]}, follow=True)
    assert list(adopted()) == list(map(str, items[:3]))
    assert "3 estimates adopted" in done.text and len(ticked(done)) == 9


def test_adoption_shows_old_beside_new(banked, pilot, maintainer, start):
    run = start("/calibration/new/", domain="M", model="rasch", reestimate=str(banked[0]))
    new = Run.objects.get().details["items"][0]["b"]
    page = maintainer.get(run + "adopt/").text
    assert "b −1.50 ± 0.05" in page and f"b −{-new:.2f}" in page


def test_a_free_run_offers_to_be_linked(banked, pilot, maintainer, start):
    run = start("/calibration/new/", domain="M", model="rasch", basis="free")
    assert not ticked(maintainer.get(run + "adopt/"))
    linked = start(run.removeprefix(HOME) + "again/", link="haebara")
    assert charts_on(maintainer, linked) == 3
    assert ticked(maintainer.get(linked + "adopt/"))


def test_a_calibrations_pages_show_its_charts(items, rich, maintainer, start):
    run = start("/calibration/new/", domain="M", model="3pl")
    counts = [charts_on(maintainer, run + page) for page in ("", "fit/", f"items/{items[0]}/")]
    assert counts == [2, 0, 2]


def test_the_estimates_can_be_sorted(items, pilot, maintainer, start):
    run = start("/calibration/new/", domain="M", model="rasch")
    shown = re.findall(r'class="id">(M\d+)', maintainer.get(run + "items/?sort=-b").text)
    rows = sorted(Run.objects.get().details["items"], key=lambda row: -row["b"])
    assert shown == [row["id"] for row in rows]


@pytest.mark.parametrize(
    ("kind", "fields", "charts", "words"),
    [
        ("dif", {"domain": "M", "by": "sex"}, 1, "&lt;b&gt;m"),
        ("positions", {"domain": "M", "bands": "1, 9"}, 1, "makes no clear difference"),
        ("dimensions", {}, 0, "One scale describes"),
        ("scores", {"domain": "M"}, 1, "Download CSV"),
    ],
)
def test_each_analysis_has_a_form_and_a_page(
    banked, rich, maintainer, start, kind, fields, charts, words
):
    assert maintainer.get(f"{HOME}/calibration/new/{kind}/").status_code == 200
    run = start(f"/calibration/new/{kind}/", **fields)
    assert charts_on(maintainer, run) == charts
    assert words in maintainer.get(run).text
    assert run in maintainer.get(f"{HOME}/calibration/").text


def test_parameters_from_elsewhere_are_uploaded_and_linked(banked, maintainer, start):
    rows = [f"{v},rasch,1,{b + 1}" for v, b in zip(banked, DIFFICULTIES, strict=True)]
    file = SimpleUploadedFile("theirs.csv", "\n".join(["id,model,D,b", *rows]).encode())
    run = start("/calibration/new/link_parameters/", domain="M", file=file)
    pages = ("", "items/", f"items/{banked[0]}/", "adopt/")
    assert [charts_on(maintainer, run + page) for page in pages] == [1, 0, 0, 0]
    assert "It has parameters already" in maintainer.get(run + "adopt/").text


def test_a_wrong_key_is_corrected_from_the_report_which_is_then_repeated(
    items, rng, maintainer, start, run_jobs
):
    batch = f"/responses/{store_miskeyed(rng, items).pk}/"
    run = start(batch + "analyse/")
    assert "chose C, not B" in maintainer.get(HOME + batch).text
    assert "Make C the key" in maintainer.get(f"{HOME}/items/{items[0]}/").text
    item = maintainer.post(f"{HOME}/items/{items[0]}/correct-key/", {"key": "C"}).url
    for address in (HOME + batch, run, item):
        assert "Run again" in maintainer.get(address).text
    run_jobs()
    for address in (HOME + batch, item):
        assert not re.search("Run again|key may be wrong", maintainer.get(address).text)
    assert "needs new parameters" in maintainer.get(item).text


def test_a_key_corrected_in_the_editor_has_the_report_repeated_too(
    bank, items, rng, maintainer, start, run_jobs
):
    batch = f"/responses/{store_miskeyed(rng, items).pk}/"
    start(batch + "analyse/")
    Window.on(maintainer, items[0]).type(key=[2]).save(bank, decision="correct")
    run_jobs()
    assert not re.search("Run again|key may be wrong", maintainer.get(HOME + batch).text)


def test_a_calibration_points_to_a_key_in_question(items, rng, maintainer, start):
    start(f"/responses/{store_miskeyed(rng, items).pk}/analyse/")
    run = start("/calibration/new/", domain="M", model="rasch")
    assert "Make C the key" in maintainer.get(f"{run}items/{items[0]}/").text
    assert ticked(maintainer.get(run + "adopt/")) == list(map(str, items[1:]))


def test_firm_estimates_on_other_pages_are_adopted_too(
    items, pilot, maintainer, start, adopted, monkeypatch
):
    monkeypatch.setattr("itembank.pages.runs.ROWS_SHOWN", 5)
    address = start("/calibration/new/", domain="M", model="rasch") + "adopt/"
    page = maintainer.get(address).text
    assert "the 7 firm estimates" in page
    shown = re.findall(r'name="shown" value="(\w+)"', page)
    maintainer.post(address, {"items": shown[1:], "shown": shown, "others": "on"})
    assert list(adopted()) == list(map(str, items[1:]))


def test_a_paper_form_is_linked_from_its_own_tab(banked, pilot, maintainer, start):
    assert "required" in maintainer.post(f"{HOME}/calibration/new/form/", {"domain": "M"}).text
    page = maintainer.get(start("/calibration/new/form/", domain="M", batches="pilot")).text
    assert "Link of the form pilot to Mathematics (Rasch)" in page and "Linking error" in page


def test_the_item_page_shows_its_latest_statistics_and_curves(items, rich, maintainer, start):
    start(f"/responses/{rich.pk}/analyse/")
    start("/calibration/new/", domain="M", model="rasch")
    start("/calibration/new/", domain="L", model="rasch")
    assert charts_on(maintainer, f"{HOME}/items/{items[0]}/") == 3


def test_a_typed_answer_stays_text_on_the_page(maths, maintainer, start):
    [version] = make_items(maths, 1, ShortAnswer(("8",)))
    run = start(f"/responses/{store([version], np.array([['<script>']])).pk}/analyse/")
    assert "&lt;script&gt;" in maintainer.get(f"{run}items/{version}/").text


def test_the_reporting_scale_is_edited_on_a_page(banked, maintainer):
    fields = {"reporting_mean": 100, "reporting_sd": 15}
    page = maintainer.post(f"{HOME}/calibration/scales/M/", fields, follow=True)
    assert "Mean 100, SD 15" in page.text


def test_a_refused_form_keeps_what_was_typed(pilot, maintainer):
    page = maintainer.post(
        f"{HOME}/calibration/new/dif/", {"domain": "L", "by": "batch", "reference": "x1"}
    )
    assert "no responses in Reading" in page.text and 'value="x1"' in page.text


def test_a_viewer_sees_a_run_but_cannot_act_on_it(items, pilot, calibrate, signed_in):
    viewer, run = signed_in("viewer"), f"{HOME}/runs/{calibrate()['run']}/"
    assert viewer.get(run).status_code == 200 and not ticked(viewer.get(run + "adopt/"))
    refused = [
        viewer.post(run + "adopt/", {"items": str(items[0])}),
        viewer.post(run + "again/"),
        viewer.post(run + "scores/"),
        viewer.get(run + "table.csv"),
        viewer.post(f"{HOME}/calibration/new/", {"domain": "M", "model": "rasch"}),
    ]
    assert {response.status_code for response in refused} == {403}


def test_a_run_is_found_only_in_its_own_bank(pilot, calibrate, admin_client):
    create_bank(OPERATOR, "other", "Other")
    assert admin_client.get(f"/banks/other/runs/{calibrate()['run']}/").status_code == 404


def test_a_chart_that_a_run_lacks_is_not_found(pilot, calibrate, maintainer):
    charts = f"{HOME}/runs/{calibrate()['run']}/charts/"
    names = ("dif.svg", "link.svg", "curves.svg?item=X")
    assert {maintainer.get(charts + name).status_code for name in names} == {404}


@pytest.mark.parametrize(
    ("response", "columns"),
    [
        (Essay(), {"answer": ["A text"]}),
        (CHOICE, {"answer": ["B"]}),
        (CHOICE, {"state": ["omitted"]}),
        (CHOICE, {"state": ["not_reached"]}),
    ],
)
def test_a_batch_with_next_to_nothing_in_it_still_gets_a_report(
    maths, maintainer, start, response, columns
):
    [version] = make_items(maths, 1, response)
    batch = make_batch([version], {"person": [1], "version": [version.pk], **columns})
    run = start(f"/responses/{batch.pk}/analyse/")
    assert "N/A" in maintainer.get(run).text
    assert maintainer.get(f"{HOME}/items/{version}/").status_code == 200
    assert maintainer.get(run + "table.xlsx").status_code == 200
