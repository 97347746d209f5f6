from datetime import date

import pytest

from itembank.imports.models import Habit, PendingImport
from itembank.jobs.models import Job
from itembank.responses.batches import read_batch
from tests.builders import give_parameters, make_items
from tests.samples import B, wide_answers

CODED = "Name,M0011111,M0021111\nAda Quill,1,9\nBo Reed,0,1\n"


@pytest.fixture
def versions(maths):
    return make_items(maths, 2)


def states(bank):
    return sorted(read_batch(bank.batches.order_by("pk").last())["state"])


def test_a_missing_code_is_explained_once_and_then_remembered(visitor, versions, bank):
    person = visitor().upload("responses", ("may.csv", CODED))
    assert not person.asks("What do the digits")
    assert "mend the problems first" in person.press("Import").text
    person.set("“9” means", "Not reached").set("Day of the test", "2026-05-04").press("Apply")
    person.set("Name of the batch", "May pilot").press("Import")
    batch = bank.batches.get()
    assert (batch.name, batch.first_date) == ("May pilot", date(2026, 5, 4))
    person.upload("responses", ("june.csv", "Name,M0011111,M0021111\nCy Marsh,9,0\n"))
    assert "like the last one" in person.text
    person.press("Import")
    assert states(bank) == ["answered", "not_reached"]


def test_no_name_is_shown_or_kept(visitor, versions, storage):
    person = visitor().upload("responses", ("may.csv", CODED))
    assert "Quill" not in person.text + str(PendingImport.objects.values().get())
    person.set("“9” means", "Omitted").press("Apply").press("Import")
    assert not [path for path in storage.rglob("*") if "pending" in path.parent.parts[-2:]]
    assert "Quill" not in str([*Job.objects.values(), *Habit.objects.values()])


def test_an_author_cannot_open_a_file_of_responses(visitor, versions):
    url = visitor().upload("responses", ("may.csv", CODED)).url
    assert visitor("author").client.get(url).status_code == 404


def test_digits_and_dates_are_asked_about_where_unclear(visitor, versions, bank):
    text = "person,date,M0011111\na,01/02/2026,1\nb,01/02/2026,2\n"
    person = visitor().upload("responses", ("unclear.csv", text))
    person.set("What do the digits", "Answers").press("Apply")
    person.set("Which day is", "2 January").press("Apply").press("Import")
    batch = bank.batches.get()
    assert (sorted(read_batch(batch)["answer"]), batch.first_date) == (["A", "B"], date(2026, 1, 2))
    assert "leaves open" not in person.upload("responses", ("clear.csv", "id,M0011111\nc,B")).text


def test_unknown_columns_become_an_item_or_are_left_out(visitor, versions, bank):
    person = visitor().upload("responses", ("quiz.csv", "who,Q1,Q2\na,1,0\nb,0,1\n"))
    person.set("Read “who”", "Person").set("Item that “Q1”", "M0021111")
    person.set("Read “Q2”", "Not imported").press("Apply").press("Import")
    assert read_batch(bank.batches.get())["version"].to_list() == [versions[1].pk] * 2


def test_unknown_names_of_a_long_file_become_an_item_or_are_left_out(visitor, versions, bank):
    person = visitor().upload("responses", ("long.csv", "person,item,score\na,x,1\na,y,0\n"))
    person.set("Item that “x”", "M0021111").set("Leave out", within="y")
    person.press("Apply").press("Import")
    assert read_batch(bank.batches.get())["version"].to_list() == [versions[1].pk]


def test_the_questions_of_one_moodle_quiz_are_not_taken_for_those_of_the_next(visitor, versions):
    report = "Email address,State,Q. 1 /1.00\n{}@example.org,Finished,1.00\n"
    person = visitor().upload("responses", ("quiz.csv", report.format("a")))
    person.set("Item that “Q1”", "M0021111").press("Apply").press("Import")
    assert "has no item “Q1”" in person.upload("responses", ("next.csv", report.format("b"))).text


def test_a_time_limit_is_asked_about_where_there_are_omissions(visitor, versions, bank):
    person = visitor().upload("responses", ("paper.csv", "person,M0011111,M0021111\na,B,\n"))
    assert not person.asks("This was a paper test")
    person.set("An empty cell means", "Omitted").press("Apply")
    person.set("This was a paper test").press("Import")
    assert bank.batches.get().timed_paper


def test_a_taken_name_is_refused_and_the_same_answers_add_nothing(visitor, versions, bank):
    file = ("may.csv", "person,M0011111\na,B\n")
    person = visitor().upload("responses", file).press("Import")
    assert "as the batch “may”" in person.upload("responses", file).text
    assert "Nothing was added" in person.press("Import").text
    person.upload("responses", ("june.csv", "person,M0011111\nb,A\n")).set("Name of the", "may")
    assert "has this name already" in person.press("Import").text
    assert bank.batches.count() == 1


def test_the_result_leads_on_to_the_analysis_and_the_drift_check(visitor, maths):
    give_parameters(make_items(maths, len(B)), B)
    person = visitor().upload("responses", ("pilot.csv", wide_answers())).press("Import")
    links = person.page.xpath("//*[@id='following']//a/@href")
    started = Job.objects.filter(kind__in=("analyze", "check_drift"), state="done").order_by("pk")
    assert links == [f"/banks/main/jobs/{job.pk}/" for job in started]
    assert len(links) == 2


def test_the_example_files_import_as_they_are(visitor, bank):
    person = visitor()

    def example(name):
        return name, person.client.get(f"/banks/main/import/examples/{name}").content

    person.upload("items", example("items.csv")).press("Import")
    person.upload("responses", example("responses-long.csv")).press("Import")
    assert (bank.items.count(), bank.batches.get().responses) == (3, 12)
    assert "To be mended" not in person.upload("responses", example("responses-wide.csv")).text
    assert "New (5)" in person.upload("items", example("template.pptx")).text
