import csv
import re
import subprocess
import sys

import polars as pl
import pytest

from itembank.items.formats import Essay, ShortAnswer, SingleChoice
from tests.imports.responses.helpers import add_items, frame_of, read, refusal

pytestmark = pytest.mark.shared


def choice(count, key):
    return SingleChoice(options=("",) * count, key=key)


def add_listed_items(domain, path):
    with path.open() as file:
        responses = {
            row["source_id"]: choice(int(row["options"]), ord(row["key"]) - 65)
            if row.get("format") == "single_choice"
            else int(row.get("max_score", 1))
            for row in csv.DictReader(file)
        }
    return add_items(domain, responses)


@pytest.mark.parametrize(
    ("folder", "file", "covariates"),
    [
        ("timss-math", "responses.csv", []),
        ("pisa-reading", "responses.csv.gz", ["country", "booklet"]),
    ],
)
def test_scored_studies_keep_every_score(maths, shared, folder, file, covariates):
    items = add_listed_items(maths, shared / "data" / folder / "items.csv")
    path = shared / "data" / folder / file
    result = read(maths.bank, path.read_bytes())
    sums = frame_of(result).group_by("version").agg(pl.len(), pl.col("score").cast(int).sum())
    wide = pl.read_csv(path, schema_overrides=dict.fromkeys(items, pl.Int64))
    assert set(sums.rows()) == {(v.pk, wide[n].count(), wide[n].sum()) for n, v in items.items()}
    assert result.prepared.fields["covariates"] == covariates


def test_sat12_is_the_same_in_letters_and_in_option_numbers(maths, shared):
    add_listed_items(maths, shared / "data/sat12/items.csv")
    header, body = (shared / "data/sat12/responses.csv").read_text().split("\n", 1)
    letters = read(maths.bank, f"{header}\n{body}").prepared
    digits = read(maths.bank, f"{header}\n{body.translate(str.maketrans('ABCDE', '12345'))}")
    assert (letters.fields["persons"], letters.fields["responses"]) == (600, 600 * 32)
    assert digits.prepared.fingerprint == letters.fingerprint


def test_adaptive_test_logs_keep_positions_and_dates(maths, shared, tmp_path):
    script = shared / "drift/scenario.py"
    subprocess.run([sys.executable, script, tmp_path, "--months", "1"], check=True)
    add_listed_items(maths, tmp_path / "items.csv")
    log = pl.read_csv(tmp_path / "month01.csv", try_parse_dates=True)
    frame = frame_of(read(maths.bank, (tmp_path / "month01.csv").read_bytes()))
    columns = ["score", "position", "date"]
    assert frame[columns].rows() == log[columns].rows()


def test_warehouse_ratings_count_from_one_and_by_rater(maths, shared):
    data = (shared / "samples/irw/swmd_mokken.csv").read_bytes()
    add_items(maths, dict.fromkeys(pl.read_csv(data)["item"].unique(), 4))
    assert "--lowest-score 1" in str(refusal(maths.bank, data))
    result = read(maths.bank, data, lowest_score=1)
    counts = frame_of(result)["score"].value_counts().sort("score")["count"]
    assert counts.to_list() == [218, 573, 2080, 1474, 212]
    assert result.prepared.fields["persons"] == 651


def test_moodle_grades_report_gives_the_reports_own_means(maths, shared):
    add_items(maths, {f"Q{number}": 1 for number in range(1, 10)})
    result = read(maths.bank, (shared / "samples/moodle-responses/grades_report.csv").read_bytes())
    by_item = (
        frame_of(result).group_by("version").agg(pl.len(), pl.col("score").fill_null(0).mean())
    )
    means = by_item.sort("version")["score"].round(2).to_list()
    assert means == [0.68, 0.85, 0.40, 0.72, 0.62, 0.57, 0.79, 0.60, 0.67]
    assert set(by_item["len"]) == {421}
    assert any(re.match("39 rows .*unfinished attempts", note) for note in result.notes)


def test_moodle_responses_report_needs_items_with_a_key(maths, shared):
    data = (shared / "samples/moodle-responses/responses_simulated.csv").read_bytes()
    typed = ShortAnswer(accepted=("Tarzan",))
    add_items(maths, {"Q1": typed, "Q2": typed, "Q3": typed, "open": Essay()})
    fields = read(maths.bank, data).prepared.fields
    assert (fields["persons"], fields["responses"]) == (26, 78)
    assert "need a score" in str(refusal(maths.bank, data, columns={"Response 3": "open"}))


def test_spss_codes_that_are_only_labelled_are_missing_answers(maths, shared):
    data = (shared / "samples/spss/booklet1.sav").read_bytes()
    add_items(maths, {"I01": choice(3, 2)})
    columns = {"I01": "I01", "I0*": "ignore", "I1*": "ignore", "I2*": "ignore"}
    result = read(maths.bank, data, columns=columns)
    counts = frame_of(result).group_by("state", "answer").len()
    assert set(counts.rows()) == {
        ("answered", "A", 8),
        ("answered", "B", 1),
        ("answered", "C", 85),
        ("omitted", None, 5),
    }
    assert result.prepared.fields["covariates"] == ["hisei"]
