import pytest
from django.core.files.base import ContentFile

from itembank.accounts import audit
from itembank.accounts.actors import OPERATOR
from itembank.accounts.models import User
from itembank.banks.administration import configure, create_bank, set_roles
from itembank.banks.frameworks import read_framework
from itembank.banks.ids import DEFAULT_PATTERN, IdParts, IdPattern
from itembank.banks.models import Bank
from itembank.errors import Conflict, Refusal
from tests.builders import make_items

FRAMEWORK = (
    '[domains.G]\nname = "Erdkunde"\nsubdomains = ["Städte", "Flüsse"]\ndemands = ["Wissen"]\n'
)


def test_the_default_id_reads_as_documented():
    pattern = IdPattern(DEFAULT_PATTERN)
    assert pattern.parse("M0012341") == IdParts(
        "M", 1, version=1, position=2, subdomain=3, demand=4
    )
    assert pattern.parse("M001234") is None


@pytest.mark.parametrize(
    "text",
    [
        "{domain}{number}",
        "{domain}{number}{version}{colour}",
        "{domain.x}{number}{version}",
        "{domain}/{number}{version}",
    ],
)
def test_a_pattern_that_cannot_make_ids_is_refused(text):
    with pytest.raises(Refusal, match="not valid"):
        IdPattern(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_framework_reads_the_same_however_an_editor_saved_it(encoding):
    file = ContentFile(FRAMEWORK.replace("\n", "\r\n").encode(encoding), "framework.toml")
    assert read_framework(file).domains["G"].subdomains == ["Städte", "Flüsse"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("demands", "demand", "unknown field `demand`"),
        ('"Flüsse"', '"städte"', "twice"),
        ('"Erdkunde"', "Erdkunde", "line 2"),
        ("domains.G", "domains.geo", "“geo” cannot be a domain's code"),
        ('["Wissen"]', "[]", "G needs 1 to 999"),
        ("Wissen", r"a\u0000", "printable"),
        ("[domains.G]", FRAMEWORK.replace(".G", ".H") + "[domains.G]", "H .Erdkunde. already"),
        ('["Wissen"]', str([f"d{n}" for n in range(10)]), "no room for demand 10"),
    ],
)
def test_a_faulty_framework_names_the_file_and_the_cause(old, new, cause):
    with pytest.raises(Refusal, match=f"mine.toml: .*{cause}"):
        read_framework(ContentFile(FRAMEWORK.replace(old, new).encode(), "mine.toml"))


def test_a_banks_name_is_taken_once(bank):
    with pytest.raises(Conflict, match="already"):
        create_bank(OPERATOR, bank.slug)


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("min_p", "7", "min_p: Expected a number <= 1"),
        ("min_p", "0.9", "lies above"),
        ("max_infit", "inf", "finite"),
        ("max_infit", "nan", "Expected a number"),
        ("self_approval", "perhaps", "true or false"),
        ("colour", "red", "colour: There is no such setting"),
    ],
)
def test_a_setting_that_could_not_work_is_refused(bank, name, value, cause):
    with pytest.raises(Refusal, match=cause):
        configure(OPERATOR, bank, {name: value})


def test_a_pattern_in_use_can_be_widened_but_not_reordered(bank, maths):
    make_items(maths)
    with pytest.raises(Refusal, match="only widen"):
        configure(OPERATOR, bank, {}, id_pattern="{domain}{version}{number:03}")


def test_the_demo_account_cannot_join_a_real_bank(bank):
    with pytest.raises(Refusal, match="real bank"):
        set_roles(OPERATOR, bank, User.objects.create(username="demo", is_demo=True), ["viewer"])


def test_a_change_is_rolled_back_if_it_cannot_be_audited(db, monkeypatch):
    def fail(*args, **kwargs):
        raise OSError("disk full")

    monkeypatch.setattr(audit, "record", fail)
    with pytest.raises(OSError, match="disk full"):
        create_bank(OPERATOR, "new")
    assert not Bank.objects.exists()


def test_a_framework_is_extended_by_command_and_keeps_what_it_had(bank, command, tmp_path):
    more = 'domains.L={name="Reading", subdomains=["Poems", "mixed"], demands=["Identify"]}'
    (tmp_path / "more.toml").write_text(f"{more}\n{FRAMEWORK}")
    for _again in range(2):
        domains = command("framework", "main", "--add", tmp_path / "more.toml")["domains"]
        assert [domain["code"] for domain in domains] == ["M", "L", "N", "G"]
        assert domains[1]["subdomains"] == ["Descriptive", "Mixed", "Depictive", "Poems"]


def test_a_bank_is_created_through_the_api_with_the_domains_that_another_shows(bank, client):
    client.force_login(User.objects.create(username="root", is_superuser=True))
    wanted = {"bank": "copy", "domains": client.get("/api/banks/main/").json()["domains"][1:]}
    made = client.post("/api/banks/", wanted, content_type="application/json").json()
    assert made["domains"] == wanted["domains"]


def test_a_command_reads_a_file_that_is_too_large_to_keep_in_memory(command, settings, tmp_path):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 10
    (tmp_path / "f.toml").write_text(FRAMEWORK)
    made = command("create-bank", "geo", "--framework", tmp_path / "f.toml")
    assert made["domains"][0]["subdomains"] == ["Städte", "Flüsse"]
