import io

import pytest
from django.core.management import CommandError, call_command

from itembank.items.models import Status
from itembank.loop.revising import revise_keeping_parameters
from itembank.reviews.models import Task
from itembank.reviews.tasks import pending_tasks
from tests.builders import draft, give_parameters, make_items
from tests.loop.finding import add_field, found, write


def test_one_item_is_shown_with_its_options_and_key(maths):
    version, shown = write(maths, "Which is even?", source_id="S1"), io.StringIO()
    call_command("item", "main", "S1", stdout=shown)
    lines = shown.getvalue().splitlines()
    assert {
        f"id: {version}",
        "Which is even?",
        f"  B  {version.content.options[1]}",
        "Key: B",
    } <= set(lines)


def test_items_are_approved_once_however_often_they_are_named(command, maths):
    version = write(maths, source_id="S1")
    with pytest.raises(CommandError, match="no item “S2, S3”"):
        command("approve", "main", "S1", "S2", "S3")
    assert command("approve", "main", "S1", str(version).lower()) == {"approved": [str(version)]}


def test_asking_for_changes_leaves_the_note_as_a_comment(command, maths):
    version = write(maths)
    command("ask-for-changes", "main", version, "--note", "Too vague")
    assert version.item.latest.status == Status.CHANGES_REQUESTED
    assert version.comments.get().text == "Too vague"


def test_a_task_is_closed_once(command, maths):
    task = Task.objects.create(version=write(maths), kind="misfit")
    command("close-task", "main", task.pk, "--verdict", "Sound")
    assert Task.objects.get().verdict == "Sound"
    with pytest.raises(CommandError, match="no open task"):
        command("close-task", "main", task.pk, "--verdict", "Again")


def test_carrying_parameters_over_settles_the_authors_proposal(command, bank, maths, member):
    [version] = make_items(maths)
    give_parameters([version], b=0.7)
    reworded = draft(maths, title="Another title")
    revised = revise_keeping_parameters(member("author"), version, reworded, "Only the title")
    assert pending_tasks(bank).count() == 1
    assert command("carry-over", "main", revised, "--reason", "Agreed")["parameters"]["b"] == 0.7
    assert not pending_tasks(bank)


def test_the_items_of_a_filter_are_edited_but_not_in_a_dry_run(command, bank, maths):
    add_field(bank, "Year", "number")
    train, _garden = write(maths, "A train"), write(maths, "A garden")
    change = ("--where", "search=train", "--add-tag", "old", "--field", "year=9", "--band", 2)
    [effect] = command("edit-items", "main", *change, "--dry-run")["items"]
    assert effect["attributes"] == {"band": 2, "add_tags": ["old"], "fields": {"Year": "9"}}
    assert found(bank, band="2") == []
    assert command("edit-items", "main", *change)["applied"]
    assert found(bank, tag="old", band="2", field_year_min="9") == [train]


@pytest.mark.parametrize(
    "where", ["draft", "status=", "&", "statu=draft", "search= ", "status=retired&status=draft"]
)
def test_a_mistyped_filter_retires_nothing(command, maths, where):
    version = write(maths)
    with pytest.raises(CommandError, match="filter"):
        command("edit-items", "main", "--where", where, "--retire", "Old")
    assert version.item.latest.status == Status.DRAFT


def test_a_field_without_a_value_does_not_list_everything(command, bank):
    add_field(bank, "Topic", "text")
    with pytest.raises(CommandError, match="“field_topic” has no value"):
        command("items", "main", "--field", "Topic")


def test_a_spreadsheet_replaces_no_file(command, maths, tmp_path):
    (file := tmp_path / "list.xlsx").write_text("Edited by hand")
    with pytest.raises(CommandError, match="exists"):
        command("items", "main", "--xlsx", file)
    assert file.read_text() == "Edited by hand"


def test_unclear_rights_are_settled_together(command, bank, maths):
    own, outside = write(maths), write(maths, source="A study")
    terms = ("--holder", "A\x0bB", "--purpose", "Pilots", "--until", "2099-01-31")
    assert command("set-rights", "main", "--where", "needs=rights", *terms)["items"] == [
        str(outside)
    ]
    assert found(bank, holder="A B") == [outside] and found(bank, origin="own") == [own]
    assert bank.rights.get().purposes == ["pilots"]


def test_a_doubted_key_is_listed_before_newer_tasks(command, maths):
    version, kinds = write(maths), ["likely_miskey", "too_hard", "misfit"]
    Task.objects.bulk_create(Task(version=version, kind=kind) for kind in kinds)
    listed = [task["kind"] for task in command("tasks", "main")["tasks"]]
    assert listed == ["likely_miskey", "misfit", "too_hard"]
