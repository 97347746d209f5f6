import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from exports.qti.dialects import QTI3
from exports.qti.scoring import scoring
from exports.snapshot import Item
from itembank.banks.models import Bank
from itembank.items.formats import ShortAnswer, SingleChoice
from tests.exports.releases import (
    MIXED,
    Spec,
    asking,
    exported,
    ids_of,
    release_of,
    rows_of,
    unpacked,
)


def package(release, format_name="qti3"):
    files = unpacked(exported(release, format_name))
    return {n: etree.fromstring(data) if n.endswith(".xml") else data for n, data in files.items()}


@pytest.mark.parametrize("format_name", ["qti3", "qti21"])
def test_the_manifest_lists_every_file_and_every_reference_resolves(form, format_name):
    files = package(form, format_name)
    manifest = files.pop("imsmanifest.xml")
    assert {file.get("href") for file in manifest.iter("{*}file")} == set(files)
    resources = [resource.get("identifier") for resource in manifest.iter("{*}resource")]
    assert {need.get("identifierref") for need in manifest.iter("{*}dependency")} <= set(resources)
    for name in filter(lambda name: name.endswith(".xml"), files):
        assert set(files[name].xpath("//@href | //@src")) <= set(files)


def test_the_key_names_the_right_options(pool):
    files = package(pool)
    letters = {row["identifier"]: row["option"] for row in rows_of(files["options.csv"])}
    for source_id in ("single", "guessable", "multiple", "multiple-partial", "matrix"):
        item = files[f"{ids_of(pool)[source_id]}.xml"]
        key = [value.text.split()[-1] for value in item.find(".//{*}qti-correct-response")]
        assert set(key) <= set(item.find("{*}qti-item-body").xpath(".//@identifier"))
        assert ",".join(map(letters.get, key)) == MIXED[source_id].content.response.key_text


def test_qti3_refers_to_a_shared_stimulus_and_qti21_copies_it(pool):
    def holding_the_passage(format_name):
        files = unpacked(exported(pool, format_name))
        return [name for name, data in files.items() if b"leaves at noon" in data]

    (stimulus,) = holding_the_passage("qti3")
    assert (
        package(pool)["M0021211.xml"].find("{*}qti-assessment-stimulus-ref").get("href") == stimulus
    )
    assert holding_the_passage("qti21") == ["M0021211.xml", "M0031211.xml"]


def test_usage_data_give_back_the_parameters(pool):
    usage, ids = package(pool)["usage.xml"], ids_of(pool)
    for source_id in set(MIXED) - {"elsewhere"}:
        statistics = {s.get("name"): s for s in usage if s[0].get("identifier") == ids[source_id]}
        a, b, c = (float(statistics[f"{letter}-Param"][1].text) for letter in "ABC")
        shifts = statistics["D-Param"].xpath(".//@mappedValue") if len(statistics) > 3 else [0]
        curve = MIXED[source_id].curve
        assert (a, c) == (curve.a, curve.c)
        assert [b - float(d) for d in shifts] == pytest.approx(curve.steps, abs=1e-12)
        assert statistics["B-Param"].get("stdError") == "0.08"


def test_a_pool_has_an_adaptive_section_with_its_settings(pool):
    files = package(pool)
    assert (
        files["test.xml"].find(".//{*}qti-adaptive-settings-ref").get("href") == "cat-settings.json"
    )
    written = json.loads(files["cat-settings.json"])
    assert (written["cat"], written["items"][1]["enemies"]) == (pool.cat_settings, ["M0031211"])


def test_a_fixed_form_lists_its_items_in_order_and_leaves_essays_to_people(form):
    files = package(form)
    ids = [item_id for source_id, item_id in ids_of(form).items() if source_id != "elsewhere"]
    assert [node.get("identifier") for node in files["test.xml"][0][0]] == ids
    essay = files[f"{ids[-1]}.xml"]
    assert essay.find("{*}qti-response-processing") is None
    assert essay.find("{*}qti-outcome-declaration").get("normal-maximum") == "2"


def test_an_id_that_begins_with_a_digit_still_gives_an_xml_name(bank):
    Bank.objects.update(id_pattern="{number:03}{domain}{version}")
    files = package(release_of(Bank.objects.get().domain("M"), {"item": Spec()}))
    assert files["item-001M1.xml"].get("label") == "001M1"


def test_markup_that_qti_lacks_keeps_its_words_and_its_look(maths):
    html = '<s>old</s><b><p>bold</p></b><ol type="a" start="3"><li>c</li><ul><li>d</li></ul></ol>'
    files = package(release_of(maths, {"item": Spec(asking(SingleChoice(("x", "y"), 0), html))}))
    prompt = files["M0011111.xml"].find(".//{*}qti-prompt")
    assert list(prompt.itertext()) == ["old", "bold", "c", "d"]
    for look in ("line-through", "bold", "lower-alpha", "list-item 2"):
        assert f"{look}; }}" in files["M0011111.css"].decode()


TYPED = st.text(r"aAßöÖ1 .*$^[\(|-", min_size=1, max_size=4)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(TYPED.filter(str.strip), TYPED, st.booleans(), st.sampled_from([re.fullmatch, re.search]))
def test_patterns_score_as_the_bank_whether_a_player_anchors_them_or_not(key, extra, case, match):
    response = ShortAnswer((key,), case_sensitive=case)
    item = Item("M1", "", "", "", "", "", (), asking(response), None, None)
    wanted, too_long = scoring(QTI3, item)[1].xpath(".//@pattern")
    for answer in (key, f" {key}  ", key.swapcase(), key.replace(" ", ""), key + extra, extra):
        right = bool(match(wanted, answer) and not match(too_long, answer))
        assert right == response.score(answer), answer
