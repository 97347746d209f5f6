"""Decks in and out through the commands, the API and the item list."""

import ast
import io
import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

import itembank.imports
from itembank.accounts.actors import OPERATOR
from itembank.accounts.models import AuditEntry
from itembank.banks.administration import configure
from itembank.imports.issued import KnownIds
from itembank.imports.wording import flags_in, without_flags
from itembank.items.lookup import find_version
from itembank.jobs.models import Job
from tests.builders import make_items
from tests.imports.decks.builder import Deck, read
from tests.imports.flow.visitor import as_upload
from tests.imports.items.importing import SUM, counts, run, table

CLASSIFIED = ("--domain", "M", "--subdomain", "1", "--demand", "1")
WIDER = "{domain}{number:04}{position}{subdomain}{demand}{version}"
GIFT = b'[html]Which <img src\\="gone.png">? {=a ~b}'


@pytest.fixture(autouse=True)
def quick_renderer(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)


@pytest.mark.shared
@pytest.mark.parametrize(
    "name", ["clean", "messy", "plain", "faulty", pytest.param("bulk130", marks=pytest.mark.slow)]
)
def test_the_command_gives_each_shared_deck_its_expected_file(bank, command, shared, name):
    expected = json.loads((shared / "decks" / f"{name}.expected.json").read_text())
    deck = shared / "decks" / f"{name}.pptx"
    result = command("import-items", "main", deck, "--skip-faulty", *CLASSIFIED)
    for part, fields in (("problems", ("slide", "kind", "id")), ("skipped", ("slide", "reason"))):
        found, wanted = (
            [[x[f] for f in fields] for x in r.get(part, ())] for r in (result, expected)
        )
        assert found == wanted
    listed = {item["id"]: item for item in command("items", "main")["items"]}
    assert len(listed) == result["created"]
    for line, wanted in zip(result["items"], expected["items"], strict=True):
        item = listed[wanted["id"] or line["id"]]
        assert [line["slide"], *line.get("further_slides", ())] == wanted["slides"]
        for field in ("title", "format", "pages", "key"):
            assert item[field] == wanted[field]
        assert all(text in item["text"] for text in wanted["text_contains"])
        assert len(find_version(bank, item["id"]).content.slides) == len(wanted["slides"])
    again = command("import-items", "main", deck, "--skip-faulty", "--dry-run")
    assert counts(again) == (0, 0, len(listed))


@pytest.mark.shared
def test_the_command_refuses_each_real_deck_with_a_reason(bank, shared):
    paths = sorted((shared / "decks" / "real").glob("*.pptx"))
    assert paths
    for path in paths:
        output = io.StringIO()
        with pytest.raises(CommandError, match=re.escape(path.name)):
            call_command("import_items", "main", path, "--json", *CLASSIFIED, stdout=output)
        assert all(problem["message"] for problem in json.loads(output.getvalue())["problems"])
    assert not bank.items.exists()


def test_a_dry_run_shows_each_item_as_it_was_read(bank, command):
    Path("items.csv").write_bytes(table(SUM)[1])
    [item] = command("import-items", "main", "items.csv", "--dry-run")["items"]
    assert (item["content"]["options"], item["content"]["key"]) == (["three", "four", "five"], [1])
    output = io.StringIO()
    call_command("import_items", "main", "items.csv", "--dry-run", stdout=output)
    assert re.search(r"What is 2 \+ 2\? +B", output.getvalue())


def test_the_command_overwrites_and_takes_placeholders_if_told(maths, command):
    make_items(maths, approved=False)
    Path("items.csv").write_bytes(table(SUM)[1])
    Path("quiz.gift").write_bytes(GIFT)
    arguments = ("import-items", "main", "items.csv", "quiz.gift", *CLASSIFIED)
    for lacking, given in (("--overwrite", "--placeholders"), ("--placeholders", "--overwrite")):
        with pytest.raises(CommandError, match=lacking):
            command(*arguments, given)
    assert counts(command(*arguments, "--overwrite", "--placeholders")) == (1, 1, 0)


def test_the_api_takes_the_choices_of_the_preview(maths, signed_in, run_jobs):
    make_items(maths, approved=False)
    place = {"at": {"file": "quiz.gift"}, "domain": "M", "subdomain": "2", "demand": "1"}
    body = {
        "files": [as_upload(*table(SUM, SUM | {"id": "M0091111"})), as_upload("quiz.gift", GIFT)],
        "overwrite": True,
        "placeholders": True,
        "skip": json.dumps([{"row": 3}]),
        "keys": json.dumps([{"at": {"row": 2}, "key": "C"}]),
        "classes": json.dumps([place]),
    }
    signed_in("author").post("/api/banks/main/item-imports/", body, format="multipart")
    run_jobs()
    assert [item["id"] for item in Job.objects.get().result["items"]] == ["M0011111", "M0021211"]
    assert find_version(maths.bank, "M0011111").content.response.key_text == "C"


def test_an_exported_deck_imports_unchanged_and_names_what_it_lacks(maths, command):
    make_items(maths, 2)
    run(maths.bank, table({"id": "M0031111", "options": 4, "key": "A"}))
    result = command("export-deck", "main", "out.pptx", "--domain", "M")
    assert [one["id"] for one in result["left_out"]] == ["M0031111"]
    assert counts(command("import-items", "main", "out.pptx")) == (0, 0, 2)
    with pytest.raises(CommandError, match="exists"):
        command("export-deck", "main", "out.pptx")


@pytest.mark.parametrize("prefix", ["", "/api"])
def test_an_author_downloads_the_filtered_items_and_that_is_audited(maths, signed_in, prefix):
    make_items(maths, 2)
    url, client = f"{prefix}/banks/main/deck/?search=M0021111", signed_in("author")
    assert client.get(url).status_code == 200
    assert [item.id for item in read(client.post(url).getvalue()).items] == ["M0021111"]
    entry = AuditEntry.objects.get(verb="exported")
    assert (entry.subject, entry.user) == ("M0021111", client.actor.user)
    assert signed_in("reviewer").post(url).status_code == 403


def test_the_template_comes_by_command_and_api(bank, command, signed_in):
    command("example", "main", "template.pptx")
    sent = signed_in("author").get("/api/banks/main/examples/template.pptx").getvalue()
    assert len(read(sent).items) == len(read(Path("template.pptx").read_bytes()).items) == 5


def test_a_slides_other_texts_do_not_load_the_banks_ids(maths, django_assert_num_queries):
    ids = KnownIds(maths.bank)
    with django_assert_num_queries(0):
        assert [ids.parse(text) for text in ("Fractions", "M1", "M00011111")] == [None] * 3


def test_an_id_from_before_a_widening_still_names_its_item(maths, command):
    make_items(maths, 2)
    bank = configure(OPERATOR, maths.bank, {}, id_pattern=WIDER)
    command("export-deck", "main", "out.pptx")
    assert counts(command("import-items", "main", "out.pptx")) == (0, 0, 2)
    deck = Deck()
    deck.item(id="M0021111")
    deck.item(id="M0031111")
    result = run(bank, ("deck.pptx", deck.data), overwrite=[{}], skip_faulty=True)
    assert [item["id"] for item in result["items"]] == ["M00021112"]
    assert [problem["kind"] for problem in result["problems"]] == ["malformed_id"]


def test_a_reader_that_has_gone_causes_no_traceback(installation):
    reading, writing = os.pipe()
    os.close(reading)
    arguments = [*installation.program, "create-bank", "main"]
    done = subprocess.run(
        arguments, env=installation.environment, stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_no_message_names_an_option_outside_brackets():
    texts = [
        node.args[0].value
        for path in Path(itembank.imports.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "_"
    ]
    pasted = [text.replace("{flag}", "--column 'Q (1)=ID'") for text in texts]
    assert {"column", "sheet", "scaling"} <= set().union(*map(flags_in, pasted))
    assert [text for text in pasted if re.search("--[a-z]", without_flags(text))] == []
