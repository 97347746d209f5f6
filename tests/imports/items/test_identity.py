import random
from dataclasses import replace

import pytest

from itembank.accounts.actors import OPERATOR
from itembank.accounts.models import AuditEntry
from itembank.errors import Refusal
from itembank.items.lookup import find_version, latest_versions, versions_of
from itembank.items.rights import Terms, set_rights
from itembank.items.versions import Draft, correct_key, retire, save_draft
from itembank.parameters.history import current_records
from itembank.parameters.models import ParameterRecord
from tests.builders import give_parameters, make_items
from tests.imports.items.importing import (
    CLASSIFIED,
    RASCH,
    SUM,
    counts,
    imported,
    problem_of,
    run,
    table,
)

ID = {"id": SUM["id"]}
APPROVED = {"status": "approved"}
BY_SOURCE = {"id": "", "source_id": "S1", **CLASSIFIED}


def edit(version, actor=OPERATOR):
    draft = replace(Draft.of(version), title="By hand")
    return save_draft(actor, version, draft, revision=version.revision)


def states(bank):
    return [(v.structured_id, v.status, v.title) for v in versions_of(bank)]


def test_an_imported_id_is_kept_and_advances_the_counter(bank):
    rows = (SUM | {"id": "", "title": "No ID"}, SUM | {"id": "m0413122"})
    result = run(bank, table(*rows), **CLASSIFIED)
    assert [item["id"] for item in result["items"]] == ["M0421111", "M0413122"]


def test_a_changed_row_replaces_an_imported_draft_and_the_old_file_undoes_nothing(bank):
    run(bank, table(SUM))
    assert counts(run(bank, table(SUM | {"title": "New"}))) == (0, 1, 0)
    again = run(bank, table(SUM))
    assert counts(again) == (0, 0, 1)
    assert "later changes stay" in again["notes"][0]
    assert states(bank) == [("M0011111", "draft", "New")]


def test_a_changed_row_starts_the_version_after_an_approved_one(bank):
    run(bank, table(SUM | APPROVED | RASCH))
    changed = table(SUM | {"title": "New"})
    assert "no parameters yet: M0011112" in run(bank, changed)["notes"][0]
    assert counts(run(bank, changed)) == (0, 0, 1)
    assert states(bank) == [("M0011111", "approved", "A sum"), ("M0011112", "draft", "New")]


def test_an_id_with_a_later_version_is_kept(bank):
    run(bank, table(SUM))
    assert imported(bank, SUM | {"id": "M0011114", "title": "New"}).number == 4


def test_a_row_changes_only_what_it_brings(bank):
    before = imported(bank, SUM | {"rights_holder": "Owner", "stimulus": "Count."})
    after = imported(bank, ID | {"option_c": "six", "title": "", "rights_licence": "CC0"})
    assert after.content.options == ("three", "four", "six")
    assert (after.title, after.content.pages) == (before.title, before.content.pages)
    assert (after.item.rights.holder, after.item.rights.licence) == ("Owner", "CC0")


def test_the_same_words_in_a_cell_keep_the_items_formatting(bank):
    gift = "// [id:M0011111]\n[html]<p>Which is <b>odd</b>?</p>{=<i>three</i> ~four}"
    run(bank, ("quiz.gift", gift))
    row = ID | {"question": "Which is odd?", "option_a": "three", "option_b": "four", "key": "A"}
    assert counts(run(bank, table(row))) == (0, 0, 1)


def test_a_count_of_options_cuts_off_no_text(bank):
    run(bank, table(SUM))
    assert "as many as stated" in problem_of(bank, table(ID | {"options": 2}))["message"]


def test_moving_the_right_option_needs_the_key(bank):
    run(bank, table(SUM))
    moved = table(ID | {"option_a": "four", "option_b": "three"})
    assert problem_of(bank, moved)["kind"] == "no_key"


def test_moving_the_rows_of_a_matrix_needs_the_key(bank):
    run(bank, table(SUM | {"row_1": "2 + 2", "row_2": "2 + 3", "key": "B,C"}))
    assert problem_of(bank, table(ID | {"row_1": "2 + 3", "row_2": "2 + 2"}))["kind"] == "no_key"
    assert counts(run(bank, table(ID | {"row_1": "1 + 3", "row_2": "2 + 3"}))) == (0, 1, 0)


def test_a_new_item_arrives_approved_and_described(bank):
    version = imported(bank, SUM | APPROVED | {"band": 2, "tags": "sums"})
    assert (version.frozen, version.approval.revision, version.item.band) == (True, 1, 2)
    entries = bank.audit.filter(subject=version.structured_id).order_by("pk")
    assert list(entries.values_list("verb", "details")) == [
        ("imported", {}),
        ("described", {"band": 2, "add_tags": ["sums"]}),
        ("approved", {}),
    ]


def test_a_bare_table_approves_and_parametrises_the_very_version(bank):
    before = imported(bank, SUM)
    after = imported(bank, ID | APPROVED | RASCH)
    assert (after, after.status, after.content) == (before, "approved", before.content)
    assert current_records([after])[after.pk].b == 0.5


def test_an_item_written_in_the_bank_takes_parameters_but_no_other_text(bank, maths):
    (version,) = make_items(maths)
    assert imported(bank, ID | RASCH) == version
    assert "never imported" in problem_of(bank, table(SUM))["message"]


def test_an_id_from_elsewhere_does_not_replace_an_item_that_the_bank_numbered(bank):
    run(bank, table(SUM | BY_SOURCE))
    run(bank, table(ID | APPROVED))
    other = table(SUM | {"question": "Count the legs of a dog."})
    assert "gave this number to another item" in problem_of(bank, other)["message"]
    assert counts(run(bank, table(SUM | {"question": "What is 1 + 2?"}))) == (0, 1, 0)


def test_a_draft_edited_since_is_a_conflict_until_a_person_decides(bank):
    edit(imported(bank, SUM))
    changed = table(SUM | {"title": "New"})
    assert problem_of(bank, changed)["kind"] == "conflict"
    run(bank, changed, overwrite=[{"row": 2}])
    assert states(bank) == [("M0011111", "draft", "New")]


def test_an_old_text_cannot_approve_the_draft_that_replaced_it(bank):
    edit(imported(bank, SUM))
    run(bank, table(SUM | {"source": "Elsewhere"}))
    assert problem_of(bank, table(SUM | APPROVED))["kind"] == "conflict"


@pytest.mark.parametrize("row", [SUM, SUM | BY_SOURCE, BY_SOURCE])
def test_an_old_file_undoes_no_calibration_edit_or_rights(bank, row):
    row = row | APPROVED | RASCH | {"rights_holder": "Old"}
    version = imported(bank, row)
    give_parameters([version], b=2)
    set_rights(OPERATOR, bank, [version.item], "", Terms("New"))
    draft = edit(version)
    assert counts(run(bank, table(row))) == (0, 0, 1)
    assert {pk: r.b for pk, r in current_records([version, draft]).items()} == {version.pk: 2}
    latest = latest_versions(bank).get()
    assert (latest.status, latest.item.rights.holder) == ("draft", "New")


def test_an_old_file_undoes_no_retirement_or_key_correction(bank):
    version = imported(bank, SUM | APPROVED)
    correct_key(OPERATOR, version, "C")
    retire(OPERATOR, version.item, "Leaked")
    assert counts(run(bank, table(SUM | APPROVED))) == (0, 0, 1)
    assert {status for _id, status, _title in states(bank)} == {"retired"}


def test_the_same_parameters_add_no_record_and_new_ones_do(bank):
    run(bank, table(SUM | RASCH))
    assert counts(run(bank, table(ID | RASCH))) == (0, 0, 1)
    assert counts(run(bank, table(ID | RASCH | {"b": 1}))) == (0, 1, 0)
    assert ParameterRecord.objects.count() == 2


def test_parameters_by_source_id_do_not_guess_between_two_versions(bank):
    edit(imported(bank, SUM | BY_SOURCE | APPROVED))
    assert problem_of(bank, table(BY_SOURCE | RASCH))["kind"] == "ambiguous_version"


def test_items_without_id_match_by_fingerprint_only(bank):
    row = SUM | {"id": ""}
    first = run(bank, table(row, row), **CLASSIFIED)
    assert (counts(first), first["skipped"][0]["row"]) == ((1, 0, 0), 3)
    assert counts(run(bank, table(row, row | {"key": "C"}), **CLASSIFIED)) == (1, 0, 1)


@pytest.mark.parametrize(
    ("row", "kind"),
    [
        (SUM | {"id": "M0021111", "source_id": "S1"}, "conflict"),
        (SUM | {"id": "M0011112", "source_id": "S2"}, "conflict"),
        (SUM | {"id": "M0011111", "title": "Older"}, "conflict"),
        ({"id": "M0011113"} | RASCH, "conflict"),
        ({"source_id": "S1", "domain": "L"}, "classification"),
    ],
)
def test_a_row_that_contradicts_the_bank_is_a_problem(bank, row, kind):
    run(bank, table(SUM | {"id": "M0011112", "source_id": "S1"}))
    assert problem_of(bank, table(row))["kind"] == kind


def test_the_later_of_two_rows_for_one_item_is_the_problem(bank):
    problem = problem_of(bank, table(SUM, SUM | {"id": "M0011222"}))
    assert (problem["row"], problem["kind"]) == (3, "duplicate_id")


def test_an_import_can_retire(bank):
    run(bank, table(SUM | APPROVED))
    run(bank, table(ID | {"status": "retired"}, SUM | {"id": "M0021111", "status": "retired"}))
    assert [status for _id, status, _title in states(bank)] == ["retired", "retired"]


def test_a_dry_run_finds_a_full_id_field(bank):
    run(bank, table(SUM | APPROVED | {"id": "M9991119"}))
    for row in (SUM | {"id": ""}, SUM | {"id": "M9991119", "title": "New"}):
        assert problem_of(bank, table(row), dry_run=True, **CLASSIFIED)["kind"] == "id_full"


@pytest.mark.parametrize("cells", [APPROVED, RASCH, {"rights_holder": "Me"}])
def test_an_author_cannot_do_a_maintainers_work(bank, member, cells):
    author = member("author")
    run(bank, table(SUM | {"rights_holder": "Owner"}), actor=author)
    assert problem_of(bank, table(ID | cells), actor=author, dry_run=True)["kind"] == "forbidden"


def test_a_maintainer_cannot_approve_their_own_writing_by_import(bank, maths, member):
    maintainer = member("maintainer")
    make_items(maths, approved=False, actor=maintainer)
    problem = problem_of(bank, table(ID | APPROVED), actor=maintainer, dry_run=True)
    assert "someone else" in problem["message"]


def test_a_person_can_skip_and_mend_rows(bank):
    file = table(SUM | {"key": "Z"}, SUM | {"id": "M0021111", "key": ""})
    result = run(bank, file, skip=[{"row": 2}], keys=[{"at": {"row": 3}, "key": "C"}])
    assert [one["row"] for one in result["skipped"]] == [2]
    assert find_version(bank, "M0021111").content.response.key == 2


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2, 3))])
def test_a_dry_run_foretells_the_run_and_a_repeat_changes_nothing(bank, seed):
    rng = random.Random(seed)
    names = [ID, {"id": "M0011213"}, {"id": "M0021111"}, BY_SOURCE, {"source_id": "S2"}]
    texts = [{}, {}, SUM, SUM | {"key": "C"}, {"title": "Other"}, {"format": "essay"}]
    extras = [APPROVED, {"status": "retired"}, RASCH, RASCH | {"b": 1}, {"source": "X"}]
    extras += [{"enemies": "S1"}, {"shared_stimulus": "T", "stimulus": "Text"}, {}, {}]
    options = {"skip_faulty": True, **CLASSIFIED}
    for _step in range(15):
        rows = [
            rng.choice(texts) | rng.choice(extras) | rng.choice(extras) | {"id": ""} | name
            for name in rng.sample(names, 2)
        ]
        entries = AuditEntry.objects.count()
        foretold = run(bank, table(*rows), dry_run=True, **options)
        assert AuditEntry.objects.count() == entries
        result = run(bank, table(*rows), **options)
        contents = [item.pop("content") for item in foretold["items"]]
        assert [one["text"] for one in contents] == [
            find_version(bank, item["id"]).content.text for item in result["items"]
        ]
        assert result == foretold | {"dry_run": False}
        assert all(find_version(bank, item["id"]) for item in result["items"])
        if not result["problems"]:
            assert counts(run(bank, table(*rows), **options)) == (0, 0, len(result["items"]))
        if rng.random() < 0.3 and (version := latest_versions(bank).first()) and version.number < 8:
            edit(version)


def test_a_file_without_items_is_refused_by_name(bank):
    with pytest.raises(Refusal, match=r"notes.csv is no item table"):
        run(bank, ("notes.csv", "x,y\n1,2\n"))
