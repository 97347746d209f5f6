import csv
import gzip
import io
import random
import subprocess
from datetime import date, datetime
from pathlib import Path

import pytest
import xlsxwriter

from itembank.errors import Refusal
from itembank.imports.tables import Aliases, limits, read_table, read_tables
from tests.imports.tables.saving import FORMATS, as_csv, as_ods, as_spss, as_xlsx, zipped

NAMES = Aliases({"id": [], "title": ["Titel"], "key": ["Lösung"], "a": [], "b": []})
ROWS = [("id", "title", "key"), ("007", "Größe, ça va", "A"), ("8", 'a "b"; c', None)]
CLEAN = as_csv(ROWS).decode()


def read(data, **options):
    return read_table("t.csv", data.encode() if isinstance(data, str) else data, NAMES, **options)


def cells(table):
    return [table.headers, *table.frame.rows()]


@pytest.mark.parametrize("save", FORMATS)
def test_every_format_gives_the_same_text(save):
    assert cells(read(save(ROWS))) == ROWS


def test_an_old_excel_file_gives_the_same_text():
    assert cells(read(Path(__file__).with_name("rows.xls").read_bytes())) == ROWS


@pytest.mark.parametrize(
    "data",
    [
        *(as_csv(ROWS, delimiter) for delimiter in ";\t|"),
        *(CLEAN.encode(name) for name in ("cp1252", "utf-8-sig", "utf-16", "utf-16-le")),
        as_csv(ROWS, quoting=csv.QUOTE_ALL),
        as_csv(ROWS, lineterminator="\r"),
        as_csv(ROWS, lineterminator=",,\n"),
        b"sep=;\r\n" + as_csv(ROWS, ";"),
        b"Pilot, spring, 2024\n\n" + as_csv(ROWS, ";"),
        "Pilot\n" + CLEAN,
        "\n\n" + CLEAN.replace("\r\n", "\n,,\n\n"),
        'id , title,key\n 007, "Größe, ça va" , A\n8\xa0,a "b"; c',
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_result(data):
    assert cells(read(data)) == ROWS


def test_rows_keep_the_numbers_that_a_spreadsheet_shows():
    table = read('Title\n\nid,title\n1,"two\nlines"\n\n2,x\nid,title\n3,y\n')
    assert (table.header_row, table.rows.to_list()) == (3, [4, 6, 8])
    assert [row for row, _reason in table.skipped] == [1, 7]


def test_cells_that_look_like_names_do_not_take_the_headers_place():
    assert read("id,x,y\n1,A,B\n").headers == ("id", "x", "y")


def test_repeated_and_missing_headers_get_names_of_their_own():
    table = read(",id,a,a,*\n1,2,3,4,5\n")
    assert table.frame.columns == ["(A)", "id", "a", "a (2)", "(*)"]


def test_headers_match_in_any_case_and_spelling():
    assert [NAMES(text) for text in (" TITEL", "Loesung", "lösung:", "x")] == [
        *("title", "key", "key", None)
    ]


def test_spreadsheet_values_become_the_text_that_is_shown():
    row = [12.0, 0.1 + 0.2, date(2024, 2, 1), datetime(2024, 2, 1, 9, 30)]
    table = read(as_xlsx([["id", "a", "b", "c"], row]))
    assert table.frame.row(0) == ("12", "0.3", "2024-02-01", "2024-02-01 09:30:00")


def test_a_sheet_of_remarks_is_named_but_not_read():
    table = read(as_xlsx(Remarks=[["Read me"]], Items=ROWS, Empty=[]))
    assert (table.sheet, table.notes) == ("Items", ("The sheet “Remarks” was not read.",))


def test_two_likely_sheets_need_a_choice():
    data = as_xlsx(Spring=ROWS, Autumn=ROWS[:2])
    with pytest.raises(Refusal, match=r"--sheet\): Spring, Autumn"):
        read(data)
    assert len(read(data, sheet="autumn").frame) == 1
    assert [table.sheet for table in read_tables("t", data, NAMES)] == ["Spring", "Autumn"]


def test_spss_brings_labels_and_declared_missing_codes():
    table = read(
        as_spss(
            [("id", "a"), (1.0, 9.0), (2.0, 97.0), (3.0, 1.0)],
            variable_value_labels={"a": {9.0: "omitted"}},
            missing_ranges={"a": [{"lo": 90, "hi": 99}, 9]},
        )
    )
    assert (table.labels, table.missing) == ({"a": {"9": "omitted"}}, {"a": {"9", "97"}})


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b" \n,,\n", "empty"),
        ("id,a\n1,2\n2,0,5\n", "Row 3 has more cells"),
        ("id,a\n" + "1,2\n" * 100 + "2,0,5\n", "Row 102 has more cells"),
        ('id,a\n1,2\n2,"open\n3,4\n', "Row 3 opens a quotation mark"),
        ("id,a\n" + "1,2\n" * 100 + "2,x\0\n", "line 102 holds a NUL"),
        (gzip.compress(CLEAN.encode())[:-9], "gzip file is damaged"),
        (zipped({"word/document.xml": ""}), "no workbook"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
    ],
)
def test_a_broken_file_is_refused_with_its_name_and_the_cause(data, cause):
    with pytest.raises(Refusal, match=f"t.csv: .*{cause}"):
        read(data)


def test_an_spss_file_that_crashes_the_parser_is_refused():
    data = as_spss(
        [("id", "a", "d", "s"), (1, 2.0, date(2024, 1, 1), "x")],
        variable_value_labels={"a": {1: "x", 9: "y"}, "s": {"x": "y"}},
        missing_ranges={"a": [9], "s": ["x"]},
    )
    with pytest.raises(Refusal, match="SPSS file is damaged"):
        read(data.replace(b"ID      \2\0\0\0\0\0\0", b"ID      \2\0\0\0\x0099"))


def test_a_stray_cell_at_the_sheets_far_corner_is_refused_before_it_fills_the_memory():
    rows = [ROWS[0], *[()] * 50_000, [None] * 16_000 + ["x"]]
    with pytest.raises(Refusal, match="50,002 rows and 16,001 columns"):
        read(as_xlsx(rows))


def test_an_ods_that_repeats_a_cell_endlessly_is_refused():
    data = as_ods(
        [["x"]], 'table:number-rows-repeated="1000000"', 'table:number-columns-repeated="16000"'
    )
    with pytest.raises(Refusal):
        read(data)


@pytest.mark.parametrize("save", FORMATS)
def test_too_many_rows_are_refused(save, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 5)
    with pytest.raises(Refusal, match="limits are 5 rows"):
        read(save(ROWS + ROWS[1:] * 3))


def test_a_gzip_that_unpacks_beyond_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 2**20)
    with pytest.raises(Refusal, match="larger than 1 MB"):
        read(gzip.compress(b"1,2\n" * 2**20))


@pytest.mark.parametrize("seed", range(40))
def test_any_text_survives_any_dialect(seed):
    rng = random.Random(seed)

    def text():
        return "x" + "".join(rng.choices("ab ,;\t|\"'\näß0", k=rng.randrange(6))) + "y"

    rows = [ROWS[0], *((str(n), text(), text()) for n in range(rng.randint(1, 60)))]
    quoting = rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
    data = as_csv(rows, rng.choice(",;\t"), quoting=quoting).decode()
    assert cells(read(data.encode(rng.choice(["utf-8", "cp1252", "utf-16"])))) == rows


def with_padded_numbers():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        sheet, padded = book.add_worksheet(), book.add_format({"num_format": "0000"})
        sheet.write_row(0, 0, ["id", "title", "key"])
        sheet.write_row(1, 0, [7, "text", 12345], padded)
        sheet.write_row(2, 0, [0, 1.5, True], padded)
        sheet.write_row(3, 0, [7, 8, 9], book.add_format({"num_format": "0.00"}))
    return buffer.getvalue()


AS_SHOWN = [("0007", "text", "12345"), ("0000", "1.5", "True"), ("7", "8", "9")]


def test_a_number_formatted_with_leading_zeros_keeps_them():
    assert read(with_padded_numbers()).frame.rows() == AS_SHOWN


@pytest.mark.libreoffice
@pytest.mark.parametrize("suffix", ["ods", "xlsx"])
def test_formatted_zeros_survive_saving_in_libreoffice(tmp_path, suffix):
    (tmp_path / "ids.xlsx").write_bytes(with_padded_numbers())
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    line = ["soffice", profile, "--headless", "--convert-to", suffix, "--outdir", "out", "ids.xlsx"]
    subprocess.run(line, cwd=tmp_path, check=True, capture_output=True)
    rows = read((tmp_path / "out" / f"ids.{suffix}").read_bytes()).frame.rows()
    assert [row[:2] for row in rows] == [row[:2] for row in AS_SHOWN]
