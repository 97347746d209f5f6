import re
from dataclasses import replace
from datetime import timedelta
from html import unescape

import pytest
from django.utils import timezone

from itembank.accounts.actors import OPERATOR
from itembank.errors import Conflict, Refusal
from itembank.items.formats import Essay
from itembank.items.rights import Terms, set_rights
from itembank.items.versions import Draft, correct_key, retire, save_draft
from itembank.pools.releases import checksum_of, create_release, entries_of, withdrawn
from tests.builders import give_parameters, make_items


def calibrated(domain, *args, **options):
    versions = make_items(domain, *args, **options)
    give_parameters(versions)
    return versions[0]


def licensed(domain, **terms):
    version = calibrated(domain)
    set_rights(OPERATOR, domain.bank, [version.item], "A study", Terms("Its owner", **terms))
    return version


def test_a_release_names_each_item_that_it_leaves_out_with_the_reason(maths):
    today = timezone.localdate()
    taken = [calibrated(maths), licensed(maths, until=today, purposes=("Placement",))]
    retired = calibrated(maths)
    retire(OPERATOR, retired.item, "outdated")
    expected = {
        str(retired): "retired",
        str(calibrated(maths, approved=False)): "unapproved",
        str(make_items(maths)[0]): "uncalibrated",
        str(calibrated(maths, 1, Essay())): "not_machine_scorable",
        str(calibrated(maths, source="A textbook")): "rights_unclear",
        str(licensed(maths, until=today - timedelta(1))): "rights_expired",
        str(licensed(maths, purposes=("research",))): "rights_purpose",
    }
    release = create_release(OPERATOR, maths, "first", purpose="placement")
    assert [entry.version for entry in entries_of(release)] == taken
    assert {entry["id"]: entry["code"] for entry in release.left_out} == expected


def test_rights_for_named_purposes_do_not_cover_a_release_with_none(maths):
    licensed(maths, purposes=("research",))
    with pytest.raises(Refusal, match="only these purposes: research"):
        create_release(OPERATOR, maths, "first")


def test_a_fixed_form_takes_essays(maths):
    calibrated(maths, 1, Essay())
    assert create_release(OPERATOR, maths, "paper", kind="form").items.count() == 1


def test_the_approved_version_goes_out_while_the_next_is_a_draft(maths):
    first = calibrated(maths)
    save_draft(OPERATOR, first, replace(Draft.of(first), title="Reworded"), revision=1)
    assert create_release(OPERATOR, maths, "first").items.get().version == first


def test_later_changes_leave_a_release_as_it_was_and_mark_it(maths, signed_in):
    first, second = calibrated(maths), calibrated(maths)
    ending = licensed(maths, until=timezone.localdate())
    release = create_release(OPERATOR, maths, "first")
    give_parameters([first], 2.0)
    correct_key(OPERATOR, first, "A")
    retire(OPERATOR, second.item, "leaked")
    entries = entries_of(release)
    assert checksum_of(release, list(entries)) == release.checksum
    assert [(e.version, e.wrong_key) for e in withdrawn(entries)] == [
        (first, True),
        (second, False),
    ]
    warnings = signed_in("viewer").get("/banks/main/releases/first/").context["warnings"]
    assert [versions for _tone, _advice, versions in warnings] == [[first], [second], [ending]]


def test_a_releases_name_is_taken_once(maths):
    calibrated(maths)
    create_release(OPERATOR, maths, "first")
    with pytest.raises(Conflict, match="cannot change"):
        create_release(OPERATOR, maths, "first")


def test_a_whole_domain_is_released_with_a_length_and_again_with_the_same(
    maths, command, signed_in
):
    calibrated(maths)
    first = command("release", "main", "--domain", "M", "--name", "first", "--length", 12)
    assert first["cat_settings"]["max_length"] == 12
    client = signed_in("maintainer")
    page = client.get("/banks/main/releases/first/").text
    address = unescape(re.search(r'href="([^"]+)">Release again', page)[1])
    fields = {field.name: field.value() or "" for field in client.get(address).context["form"]}
    page = client.post(address, fields | {"kind": "pool", "name": "second"}, follow=True)
    assert "What changed since first" in page.text
    assert command("compare-releases", "main", "first", "second")["settings"] == []
    listed = client.get("/api/banks/main/releases/").json()["results"]
    assert [release["items"] for release in listed] == [first["items"]] * 2
