"""Public data through the commands, against results saved from TAM and plain R."""

import csv
import json

import polars as pl
import pytest

pytestmark = pytest.mark.shared


@pytest.fixture
def load(shared, command):
    def make(name):
        folder = shared / "data" / name
        command("create-bank", "real", "--framework", folder / "framework.toml")
        command("import-items", "real", folder / "items.csv")
        command("import-responses", "real", folder / "responses.csv", "--name", "all")
        return folder

    return make


def beside(result, path):
    reference = {row["source_id"]: row for row in csv.DictReader(path.open())}
    assert len(result["items"]) == len(reference)
    return [(row, reference[row["source_id"]]) for row in result["items"]]


def test_timss_agrees_with_tam_under_both_models_and_is_released(load, command):
    folder, calibrate = load("timss-math"), ("calibrate", "real", "--domain", "M", "--model")
    assert len(command(*calibrate, "rasch", "--adopt")["adopted"]) == 214
    fits = json.loads((folder / "reference_fit.json").read_text())
    for model, fit in fits.items():
        result = command(*calibrate, model, "--free", "--no-priors")
        assert result["deviance"] == pytest.approx(fit["deviance"], abs=0.5)
        assert result["eap_reliability"] == pytest.approx(fit["eap_reliability"], abs=0.001)
        for row, tam in beside(result, folder / "reference_items.csv"):
            a, b = float(tam.get(f"{model}_a", 1)), float(tam[f"{model}_b"])
            assert (row["a"], row["b"]) == pytest.approx((a, b), abs=0.01)
            if model == "rasch":
                assert row["infit"] == pytest.approx(float(tam["rasch_infit"]), abs=0.02)
    assert command("release", "real", "--domain", "M", "--name", "first")["items"]


def test_sat12_agrees_with_r_and_proposes_c_for_sat32(load, command):
    folder = load("sat12")
    result = command("analyze", "real", "--batch", "all")
    # R's figures were saved with four or five decimals.
    assert result["alpha"] == pytest.approx(0.79789, abs=1e-5)
    for row, r in beside(result, folder / "reference_classical.csv"):
        for name in ("p", "corrected_item_total"):
            assert row[name] == pytest.approx(float(r[name]), abs=1e-4)
    miskeyed = [row for row in result["items"] if "likely_miskey" in row["flags"]]
    assert [(row["source_id"], row["proposed_key"]) for row in miskeyed] == [("SAT32", "C")]


@pytest.mark.slow
@pytest.mark.parametrize("leak", [False, True])
def test_on_random_periods_of_pisa_only_a_leaked_item_drifts(shared, command, tmp_path, leak):
    folder = shared / "data" / "pisa-reading"
    command("create-bank", "real", "--framework", folder / "framework.toml")
    command("import-items", "real", folder / "items.csv")
    table = pl.read_csv(folder / "responses.csv.gz", infer_schema=False)
    table = table.sample(fraction=1, shuffle=True, seed=1)
    half = len(table) // 2
    table[:half].write_csv(tmp_path / "pilot.csv")
    command("import-responses", "real", tmp_path / "pilot.csv")
    command("calibrate", "real", "--domain", "L", "--model", "rasch", "--adopt")
    row, item = pl.int_range(pl.len()), pl.col("R220Q01")
    year = table[half:].with_columns(date=pl.date(2025, row % 12 + 1, 10))
    leaked = (pl.col("date").dt.month() >= 7) & (row % 5 == 0) & (item == "0") & leak
    year.with_columns(R220Q01=pl.when(leaked).then(1).otherwise(item)).write_csv(tmp_path / "y.csv")
    command("import-responses", "real", tmp_path / "y.csv")
    items = command("drift", "real", "--domain", "L")["items"]
    assert "too_little_data" not in {item["status"] for item in items}
    drifted = {item["source_id"]: item["since"] for item in items if item["status"] == "drifted"}
    assert drifted == ({"R220Q01": "2025-07"} if leak else {})
