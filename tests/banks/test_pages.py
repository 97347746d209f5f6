import pytest
from django.core.files.base import ContentFile

from itembank.accounts import audit
from itembank.accounts.actors import OPERATOR
from itembank.accounts.models import User
from itembank.banks.frameworks import framework_of, read_framework
from itembank.banks.models import Bank


@pytest.fixture
def root(client, db):
    client.force_login(User.objects.create(username="root", is_superuser=True))
    return client


def test_a_bank_starts_with_a_typed_domain_and_its_framework_starts_the_next(root):
    topics = [f'Topic "{n}" \\ ü' for n in range(12)]
    domain = {"domain": "Geo", "code": "g", "subdomains": "\n".join(topics), "demands": "Recall"}
    root.post("/new-bank/", {"name": "Year 7", "alone": "on", **domain})
    bank = Bank.objects.get(slug="year-7")
    assert bank.rules.self_approval and "{subdomain:02}" in bank.id_pattern
    assert framework_of(bank).domains["G"].subdomains == topics
    file = ContentFile(root.get("/banks/year-7/framework.toml").content, "framework.toml")
    assert read_framework(file) == framework_of(bank)


def test_half_a_domain_makes_no_bank(root):
    assert "needs this too" in root.post("/new-bank/", {"name": "A", "domain": "Geo"}).text
    assert not Bank.objects.exists()


def test_names_in_another_script_get_addresses_of_their_own(root):
    names = ["数学", "物理", "Алгебра 7", "Физика 7"]
    found = [root.post("/new-bank/", {"name": name}).url for name in names]
    assert found == [f"/banks/{slug}/" for slug in ("bank-1", "bank-2", "7", "7-2")]


def test_settings_are_saved_or_name_their_fault_at_the_field(signed_in):
    client = signed_in("maintainer")
    now = client.get("/banks/main/settings/").context["form"].initial | {"checklist": "One"}
    form = client.post("/banks/main/settings/", now | {"min_p": 7}).context["form"]
    assert form.errors == {"min_p": ["Expected a number <= 1.0."]}
    client.post("/banks/main/settings/", now | {"name": "Renamed"})
    bank = Bank.objects.get()
    assert (bank.name, bank.settings) == ("Renamed", {"checklist": ["One"]})


def test_an_admin_who_leaves_lands_among_their_banks(signed_in):
    client = signed_in("admin")
    assert client.post("/banks/main/members/", {"username": client.actor.name}).url == "/"


def test_a_banks_admin_is_not_shown_other_accounts(signed_in):
    User.objects.create(username="stranger")
    assert "stranger" not in signed_in("admin").get("/banks/main/members/").text


def test_a_refusal_keeps_the_banks_menu(signed_in):
    answer = signed_in("viewer").get("/banks/main/planning/X/")
    assert answer.status_code == 404 and "My queue" in answer.text


def test_an_unknown_host_name_is_told_the_setting(client):
    assert "ITEMBANK_ALLOWED_HOSTS" in client.get("/", headers={"Host": "example.org"}).text


def test_the_audit_trail_shows_any_details_in_brief(bank, signed_in):
    details = {"items": 3, "read_only": True, "left_out": [], "key": {"rows": [0, 1]}}
    audit.record(OPERATOR, bank, "downloaded", bank, **details)
    page = signed_in("maintainer").get("/banks/main/audit/", {"search": "downloaded"})
    assert len(page.context["page"]) == 1
    assert all(part in page.text for part in ("items: 3", "read only", "key: rows: 0, 1"))
    assert "left out" not in page.text


def test_the_menu_follows_the_visitors_roles_and_place(signed_in):
    admin, viewer = signed_in("admin"), signed_in("viewer")
    assert "/members/" in admin.get("/banks/main/jobs/").text
    assert "/members/" not in viewer.get("/banks/main/jobs/").text
    assert 'aria-current="page">Planning' in viewer.get("/banks/main/planning/").text
