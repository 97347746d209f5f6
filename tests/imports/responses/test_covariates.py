import pytest

from tests.imports.responses.helpers import frame_of, read, refusal, store, stored
from tests.imports.tables.saving import as_csv, as_spss

pytestmark = pytest.mark.usefixtures("items")


def with_column(header, values):
    return as_csv([("person", header, "S1"), *((n, v, 1) for n, v in enumerate(values))])


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("Nachname", ["Aa", "Aa"]),
        ("Home address", ["1 Aa Road"] * 2),
        ("Geburtsdatum", ["01.02.2010"] * 2),
        ("Matrikelnummer", ["1", "2"]),
        ("contact", ["a@example.org", "none", "none"]),
        ("Lehrkraft", ["Aa", "Aa"]),
        ("Kind", ["Aa Bb", "Cc, Dd"]),
        ("token", [f"x{n}" for n in range(9)]),
    ],
)
def test_what_may_tell_who_a_person_is_is_not_stored(bank, header, values):
    result = read(bank, with_column(header, values))
    assert result.prepared.fields["covariates"] == []
    assert result.notes == [f"Not stored, as they may tell who a person is: {header}."]


def test_names_cannot_be_made_a_covariate(bank):
    error = refusal(bank, with_column("Surname", ["Aa"]), columns={"Surname": "covariate"})
    assert "never stored" in str(error)


def test_names_can_tell_persons_apart_and_are_neither_stored_nor_quoted(bank):
    text = "Vorname,Nachname,S1\nAaa,Xxx,1\nBbb,Xxx,0\n"
    result = read(bank, text)
    assert result.prepared.fields["persons"] == 2
    assert "Xxx" not in frame_of(result).write_csv() + str(result.notes)
    error = refusal(bank, text + "Aaa,Xxx,1\n")
    assert "row 2 already" in str(error) and "Xxx" not in f"{error}{error.details}"


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["girl", "Girl.", "girl", "NA", ""], ["girl", "girl", "girl", None, None]),
        (["North School", "South School"], ["North School", "South School"]),
        (["Süd", "Su\u0308d"], ["Süd", "Süd"]),
        (["11", "12", "13", "14", "15"], ["11", "12", "13", "14", "15"]),
        (["007", "7"], ["007", "7"]),
    ],
)
def test_a_covariate_is_kept_as_text(bank, values, expected):
    assert stored(bank, with_column("group", values), "covariate:group") == expected


def test_a_long_file_needs_a_covariate_only_once_for_each_person(bank):
    text = "person,item,score,group,theta\n1,S1,1,a,.3\n1,S2,1,,.8\n2,S1,0,b,-1\n2,S2,0,,-2\n"
    assert stored(bank, text, "covariate:group") == ["a", "a", "b", "b"]
    assert "Columns not used: theta." in read(bank, text).notes


def test_a_covariate_keeps_the_spelling_of_earlier_batches(bank):
    store(bank, "person,Group,S2\n1,a,2\n")
    assert read(bank, with_column("GROUP", ["a"])).prepared.fields["covariates"] == ["Group"]


def test_spss_covariates_take_their_labels(bank):
    data = as_spss(
        [("id", "sex", "S1"), (1, 1.0, 1), (2, 9.0, 0)],
        variable_value_labels={"sex": {1: "girl"}},
        missing_ranges={"sex": [9]},
    )
    assert stored(bank, data, "covariate:sex") == ["girl", None]
