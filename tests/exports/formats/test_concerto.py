import lxml.html
import pytest

from itembank.items.formats import ShortAnswer, SingleChoice
from tests.exports.releases import (
    FIGURE,
    MAP,
    Spec,
    asking,
    exported,
    left_out,
    release_of,
    rows_of,
)


def table_of(export):
    return rows_of(export.files["assessmentFlatItems.csv"])


def test_four_options_give_exactly_the_columns_of_the_starter_table(maths):
    (row,) = table_of(exported(release_of(maths, {"item": Spec()}), "concerto"))
    assert len(row) == 28
    assert [row[f"responseScore{k}"] for k in range(1, 5)] == ["0", "1", "0", "0"]
    assert (row["id"], row["fixedIndex"], row["type"]) == ("1", "", "options")


def test_a_fifth_option_gets_columns_and_a_warning(pool):
    export = exported(pool, "concerto")
    assert "<mfrac>" in table_of(export)[0]["responseLabel5"]
    assert b"for K = 5." in export.files["README.txt"]


def test_pictures_come_along_with_those_of_the_stimulus(pool):
    export = exported(pool, "concerto")
    for row, picture in zip(table_of(export), (FIGURE, MAP), strict=False):
        assert f'src="/bundles/concertopanel/files/{picture.name}"' in row["question"]
        assert export.files[f"media/{picture.name}"] == picture.data


def test_template_syntax_is_shown_and_not_run(maths):
    text = "{{template:footer}} [[1+1]]"
    maths.subdomains.filter(number=1).update(name="Sets, {{x}}")
    release = release_of(maths, {"item": Spec(asking(SingleChoice((text, "b"), 0), text))})
    export = exported(release, "concerto")
    (row,) = table_of(export)
    assert b"{{" not in export.files["assessmentFlatItems.csv"]
    assert row["trait"] == "Sets; ((x))"
    for cell in (row["question"], row["responseLabel1"]):
        shown = lxml.html.fromstring(cell)
        assert (shown.text_content(), "ng-non-bindable" in shown.attrib) == (text, True)


@pytest.mark.parametrize(
    "response", [ShortAnswer(("-12", "3/4")), ShortAnswer(("Na",), None, True)]
)
def test_a_typed_answer_with_one_right_spelling_is_an_open_item(maths, response):
    (row,) = table_of(exported(release_of(maths, {"item": Spec(asking(response))}), "concerto"))
    values = [row[f"responseValue{k}"] for k in range(1, 5) if row[f"responseScore{k}"] == "1"]
    assert (row["type"], tuple(values)) == ("open", response.accepted)


def test_what_concerto_would_score_differently_or_cut_is_left_out(maths):
    responses = {
        "any case": ShortAnswer(("Paris",)),
        "number": ShortAnswer(("3",), 0),
        "formula": ShortAnswer(("=1+1",)),
        "long": SingleChoice(("x" * 1024, "y"), 0),
        "fine": SingleChoice(("x", "y"), 0),
    }
    release = release_of(maths, {name: Spec(asking(r)) for name, r in responses.items()})
    assert left_out(exported(release, "concerto")) == {
        "any case": "scoring",
        "number": "scoring",
        "formula": "scoring",
        "long": "too_long",
    }
