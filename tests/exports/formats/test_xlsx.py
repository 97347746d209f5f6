import io

import openpyxl

from itembank.items.formats import SingleChoice
from tests.exports.releases import Spec, asking, exported, release_of


def book_of(release):
    return openpyxl.load_workbook(io.BytesIO(exported(release, "xlsx").download()[1]))


def rows(book):
    header, *values = book["Items"].values
    return [dict(zip(header, row, strict=True)) for row in values]


def test_a_row_has_the_item_s_text_key_and_parameters(form):
    by_source = {row["source_id"]: row for row in rows(book_of(form))}
    single, matrix = by_source["single"], by_source["matrix-partial"]
    assert single["stimulus"] == "Look closely.\n\n[A box]"
    assert (single["question"], single["option_e"]) == (
        r"What is \(\sqrt{16}\)?",
        r"\(\frac{1}{2}\)",
    )
    assert [single[name] for name in ("key", "model", "D", "a", "b")] == ["B", "2pl", 1, 1.2, -1]
    assert [matrix[name] for name in ("row2", "key", "max_score", "step2")] == (
        ["Three is even.", "A,B,A", 3, -0.6]
    )
    assert by_source["elsewhere"]["options"] == 4


def test_a_power_does_not_read_as_a_longer_number(maths):
    options = ("10<sup>3</sup>", "2<sup>n &lt; <i>k</i></sup>", "H<sub>2</sub>O")
    [row] = rows(book_of(release_of(maths, {"item": Spec(asking(SingleChoice(options, 0)))})))
    assert [row[f"option_{letter}"] for letter in "abc"] == ["10^3", "2^(n < k)", "H2O"]


def test_text_that_looks_like_a_formula_a_link_or_markup_is_text(maths):
    options = ("=1+1", "{=A1}", "https://example.org", "007", "&lt;r&gt;&lt;t&gt;&lt;/r&gt;")
    book = book_of(release_of(maths, {"item": Spec(asking(SingleChoice(options, 0)))}))
    shown = [rows(book)[0][f"option_{letter}"].strip() for letter in "abcde"]
    assert shown == [*options[:4], "<r><t></r>"]
    cells = [cell for sheet in book for row in sheet.rows for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]


def test_a_text_too_long_for_a_cell_is_marked_as_cut(maths):
    spec = Spec(asking(SingleChoice(("a", "b"), 0), "word " * 7000))
    book = book_of(release_of(maths, {"item": spec}))
    assert rows(book)[0]["question"].endswith("[cut]")
    assert any("ends in [cut]" in (line or "") for (line,) in book["About"].values)
