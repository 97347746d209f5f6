import csv
import io
import random
import unicodedata

import numpy as np
import polars as pl
import pytest

from itembank.errors import Refusal
from itembank.imports.tables import survey
from itembank.imports.tables.delimited import read_delimited
from itembank.imports.tables.distinct import distinct, distinct_rows

CELLS = ["a", "007", "", " b ", "x,y", 'say "hi"', "two\nlines", "é", "e\u0301", "\u00a0c", "€"]
CELLS += ["a b", " ", "d ", "\te", "f\n", "\u2003g", "h\u3000", "i\x85"]


@pytest.mark.parametrize("seed", range(200))
def test_a_written_table_reads_back_wherever_the_surveys_blocks_end(seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(survey, "_BLOCK", rng.randint(1, 9))
    used, end = ["a", *rng.sample(CELLS, rng.randint(1, 3))], rng.choice(["\n", "\r\n", "\r"])
    rows = [["h", "i", "j"], *(rng.choices(used, k=3) for _ in range(4))]
    written = io.StringIO()
    quoting = rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
    csv.writer(written, lineterminator="\n", quoting=quoting).writerows(rows)
    text = written.getvalue().removesuffix(rng.choice(["", "\n"])).replace("\n", end)
    assert read_delimited(text.encode()).cells.rows() == [
        tuple(unicodedata.normalize("NFC", cell).strip() or None for cell in row) for row in rows
    ]


@pytest.mark.parametrize("block", range(1, 8))
def test_an_inch_mark_is_seen_at_any_place_in_a_block(block, monkeypatch):
    monkeypatch.setattr(survey, "_BLOCK", block)
    found = survey.survey(b'a,b\n1,5" nail\n2,3', ",")
    assert (found.irregular, found.lines) == (True, 3)


def test_a_file_that_breaks_off_within_a_letter_is_refused():
    with pytest.raises(Refusal, match="not text"):
        read_delimited("a,b\n1,éééééé".encode()[:-1])


@pytest.mark.parametrize("run", [1, 25])
@pytest.mark.parametrize("values", [1, 3, 500, 10**6])
def test_distinct_texts_rebuild_their_column(values, run):
    numbers = np.random.default_rng(values).integers(values, size=4000).repeat(run)
    column = pl.Series(numbers).replace(2, None).cast(pl.String)
    texts, indexes = distinct(column)
    assert texts.gather(indexes).equals(column)
    assert len(texts) == column.n_unique()


def test_rows_with_swapped_or_doubled_values_are_distinct():
    examples, _indexes = distinct_rows([pl.Series(list("abab")), pl.Series(list("baab"))])
    assert sorted(examples) == [0, 1, 2, 3]
