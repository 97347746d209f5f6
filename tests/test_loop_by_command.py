"""Real files and bad ones through the commands. test_manual.py runs the tutorial's whole loop."""

import csv
import io
import json
import zipfile

import numpy as np
import pytest
from django.core.management import CommandError
from lxml import etree

from tests.exports.test_qti_schemas import QTI3, schema
from tests.samples import IDS, item_table, wide_answers


def rows_of(path):
    return list(csv.DictReader(path.open()))


@pytest.mark.shared
@pytest.mark.consumer
@pytest.mark.parametrize("model", ["rasch", "2pl"])
def test_timss_goes_from_its_files_to_a_pool_that_catsim_uses(command, shared, tmp_path, model):
    from catsim.item_bank import ItemBank
    from catsim.selection import MaxInfoSelector

    data = shared / "data/timss-math"
    command("create-bank", "timss", "--framework", data / "framework.toml")
    assert command("import-items", "timss", data / "items.csv")["created"] == 214
    assert command("import-responses", "timss", data / "responses.csv")["persons"] == 4471
    calibrate = ("calibrate", "timss", "--domain", "M", "--model", model)
    command(*calibrate, "--adopt")

    fit = command(*calibrate, "--free", "--no-priors")
    reference = {row["source_id"]: row for row in rows_of(data / "reference_items.csv")}
    deviance = json.loads((data / "reference_fit.json").read_text())[model]["deviance"]
    assert fit["deviance"] == pytest.approx(deviance, abs=0.5)
    assert len(fit["items"]) == len(reference)
    for item in fit["items"]:
        expected = reference[item["source_id"]]
        assert item["b"] == pytest.approx(float(expected[f"{model}_b"]), abs=0.01)
        assert item["a"] == pytest.approx(float(expected.get(f"{model}_a", 1)), abs=0.01)

    release = command("release", "timss", "--domain", "M", "--name", "pool")
    essays = {row["source_id"] for row in rows_of(data / "items.csv") if row["format"] == "essay"}
    assert {entry["source_id"] for entry in release["left_out"]} == essays
    command("export", "timss", "--release", "pool", "--format", "catsim", "--out", tmp_path)
    pool = np.loadtxt(tmp_path / "pool.csv", delimiter=",", skiprows=1)
    assert [row["id"] for row in rows_of(tmp_path / "items.csv")] == release["items"]
    chance = 1 / (1 + np.exp(-pool[:, 0] * (0.5 - pool[:, 1])))
    chosen = MaxInfoSelector().select(
        item_bank=ItemBank(pool), administered_items=[], est_theta=0.5
    )
    assert chosen == np.argmax(pool[:, 0] ** 2 * chance * (1 - chance))


@pytest.mark.shared
def test_the_clean_deck_goes_out_as_valid_qti(command, shared, tmp_path):
    expected = json.loads((shared / "decks/clean.expected.json").read_text())["items"]
    command("create-bank", "deck")
    command("import-items", "deck", shared / "decks/clean.pptx")
    listed = {item["id"]: item for item in command("items", "deck")["items"]}
    assert len(listed) == len(expected)
    for item in expected:
        found = listed[item["id"]]
        for key in ("title", "format", "pages", "options", "key"):
            assert found[key] == item[key]
        assert all(text in found["text"] for text in item["text_contains"])

    command("approve", "deck", "--all")
    (tmp_path / "b.csv").write_text(
        "id,model,D,b\n" + "".join(f"{id},rasch,1,0.5\n" for id in listed)
    )
    command("import-items", "deck", tmp_path / "b.csv")
    labels = []
    for domain in "MLN":
        command("release", "deck", "--domain", domain, "--name", domain, "--kind", "form")
        [path] = command(
            "export", "deck", "--release", domain, "--format", "qti3", "--out", tmp_path
        )["files"]
        with zipfile.ZipFile(path) as package:
            roots = [
                etree.parse(io.BytesIO(package.read(n))).getroot()
                for n in package.namelist()
                if n.endswith(".xml")
            ]
        for root in (root for root in roots if root.tag.endswith("qti-assessment-item")):
            labels.append(root.get("label"))
            for name in QTI3:
                schema(shared / "qti-xsd" / name).assertValid(root)
    assert sorted(labels) == sorted(listed)


@pytest.mark.parametrize(
    ("name", "file", "text", "message"),
    [
        ("import-items", "deck.pptx", "PK\x03\x04 cut short", "deck.pptx"),
        (
            "import-responses",
            "r.csv",
            f"person,item,score\n1,{IDS[0]},1\n1,M9991111,0",
            r"r.csv.*row 3.*M9991111",
        ),
        (
            "import-responses",
            "r.csv",
            f"person,item,score\n1,{IDS[0]},0\n2,{IDS[0]},7",
            rf"r.csv.*row 3.*{IDS[0]}",
        ),
    ],
)
def test_a_bad_file_is_refused_with_place_and_cause_and_changes_nothing(
    bank, command, storage, tmp_path, django_capture_on_commit_callbacks, name, file, text, message
):
    (tmp_path / "items.csv").write_text(item_table())
    (tmp_path / file).write_text(text)
    with django_capture_on_commit_callbacks(execute=True):
        command("import-items", "main", tmp_path / "items.csv")
        before = command("items", "main"), bank.audit.count()
        with pytest.raises(CommandError, match=f"(?s){message}"):
            command(name, "main", tmp_path / file)
    assert (command("items", "main"), bank.audit.count()) == before
    assert not bank.batches.exists()
    assert not [path for path in storage.rglob("*") if path.is_file()]


def test_the_same_responses_twice_are_counted_once(bank, command, tmp_path):
    (tmp_path / "items.csv").write_text(item_table())
    (tmp_path / "pilot.csv").write_text(wide_answers(persons=20))
    command("import-items", "main", tmp_path / "items.csv")
    first, again = (command("import-responses", "main", tmp_path / "pilot.csv") for _ in range(2))
    assert (first["batch"], first["new"], again["batch"], again["new"]) == (
        "pilot",
        True,
        "pilot",
        False,
    )


def test_a_real_process_prints_only_json_and_refuses_plainly(installation):
    assert installation.json("create-bank", "main")["bank"] == "main"
    refused = installation.call("items", "other", "--json")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "no bank named “other”" in refused.stderr
    assert "Traceback" not in refused.stderr
