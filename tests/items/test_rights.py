from dataclasses import replace
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from PIL import Image

from itembank.accounts.actors import OPERATOR
from itembank.banks.administration import create_bank
from itembank.errors import Conflict, Refusal
from itembank.items.media import adding_media
from itembank.items.pictures import Picture
from itembank.items.rights import evidence
from itembank.items.rights.terms import (
    Terms,
    add_licence,
    edit_licence,
    set_media_rights,
    set_rights,
)
from itembank.items.stimuli import save_stimulus
from itembank.items.versions import NewItem, create_items, save_draft
from itembank.pools.recipes import Recipe
from itembank.pools.releases import checksum_of, create_release, entries_of
from itembank.reviews.approval import approve
from tests.builders import draft, give_parameters, make_items

API = "/api/banks/main"


def day(days):
    return timezone.localdate() + timedelta(days)


@pytest.fixture
def photo(bank):
    file = Picture.of(Image.new("RGB", (4, 4), "red"))
    with adding_media(bank, [file]):
        return bank.media.get()


@pytest.fixture
def licence(bank):
    return add_licence(OPERATOR, bank, Terms("A publisher", "A contract"))


def showing(maths, media, *, in_stimulus=False):
    """A calibrated item."""
    html, bank = f'<p><img src="media/{media.name}" alt="A photo"></p>', maths.bank
    written = draft(maths, question=html)
    if in_stimulus:
        written = replace(draft(maths), stimulus=save_stimulus(OPERATOR, bank, "Shared", [html]))
    [version] = create_items(OPERATOR, bank, [NewItem(written)])
    approve(OPERATOR, bank, [(version, 1)])
    give_parameters([version])
    return version


def left_out(maths, purpose=""):
    return {row["id"]: row["code"] for row in Recipe(maths, purpose=purpose).select().left_out}


@pytest.mark.parametrize(
    ("terms", "code"),
    [
        (Terms(), "rights_unclear"),
        (Terms("Owner", until=day(-2)), "rights_expired"),
        (Terms("Owner", purposes=("research",)), "rights_purpose"),
    ],
)
def test_a_release_leaves_out_every_item_that_shows_a_restricted_picture(maths, photo, terms, code):
    held = [showing(maths, photo), showing(maths, photo, in_stimulus=True)]
    give_parameters(make_items(maths))
    set_media_rights(OPERATOR, photo, "An agency", terms)
    assert left_out(maths) == {str(version): code for version in held}


def test_a_picture_matters_until_the_version_without_it_is_approved(bank, maths, photo, command):
    version = showing(maths, photo)
    set_media_rights(OPERATOR, photo, "An agency", Terms())
    second = save_draft(OPERATOR, version, draft(maths), revision=1)
    assert [each["media"] for each in command("rights", "main")["concerns"]] == [photo.name]
    approve(OPERATOR, bank, [(second, 1)])
    give_parameters([second])
    assert (left_out(maths), command("rights", "main")["concerns"]) == ({}, [])


def test_a_picture_taken_out_of_a_draft_no_longer_matters(bank, maths, photo, command):
    html = f'<img src="media/{photo.name}">'
    [version] = create_items(OPERATOR, bank, [NewItem(draft(maths, question=html))])
    set_media_rights(OPERATOR, photo, "An agency", Terms())
    save_draft(OPERATOR, version, draft(maths), revision=1)
    assert command("rights", "main")["concerns"] == []


def test_selecting_and_listing_take_no_query_for_each_item(maths, photo, signed_in):
    set_media_rights(OPERATOR, photo, "An agency", Terms("Owner", until=day(1)))
    client, counts = signed_in("maintainer"), []
    for more in (1, 4):
        for _each in range(more):
            showing(maths, photo)
        with CaptureQueriesContext(connection) as queries:
            taken = Recipe(maths).select().taken
            assert client.get("/banks/main/rights/").text.count("Expiring") == len(taken)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_one_edit_changes_all_that_share_a_licence_and_no_release(bank, maths, photo, licence):
    pictured, [plain] = showing(maths, photo), make_items(maths)
    give_parameters([plain])
    set_rights(OPERATOR, bank, [plain.item], "A book", licence)
    set_media_rights(OPERATOR, photo, "A book", licence)
    release = create_release(OPERATOR, maths, "pool")
    edit_licence(OPERATOR, licence, Terms("An heir", until=day(-2)), revision=1)
    assert left_out(maths) == {str(each): "rights_expired" for each in (pictured, plain)}
    entries = list(entries_of(release))
    assert [entry.rights for entry in entries] == ["A publisher, A contract"] * 2
    assert checksum_of(release, entries) == release.checksum
    details = bank.audit.get(verb="changed the licence").details
    assert (details["before"]["holder"], details["holder"]) == ("A publisher", "An heir")


def test_two_edits_of_a_licence_do_not_overwrite_each_other(licence):
    edit_licence(OPERATOR, licence, Terms("First"), revision=1)
    with pytest.raises(Conflict):
        edit_licence(OPERATOR, licence, Terms("Second"), revision=1)


def test_the_list_names_what_is_unclear_expired_or_ending(bank, maths, command):
    unclear, *dated = make_items(maths, 4, source="A book")
    for version, days in zip(dated, (-2, 80, 100), strict=True):
        set_rights(OPERATOR, bank, [version.item], None, Terms("Owner", until=day(days)))
    assert {each["item"]: each["code"] for each in command("rights", "main")["concerns"]} == {
        str(unclear): "rights_unclear",
        str(dated[0]): "rights_expired",
        str(dated[1]): "rights_ending",
    }


def test_ticked_items_get_a_licence_and_keep_their_sources(bank, maths, licence, signed_in):
    versions = [make_items(maths, source=source)[0] for source in ("A book", "A study")]
    ticked = {"ticked": list(map(str, versions)), "shared": licence.pk}
    page = signed_in("maintainer").post("/banks/main/rights/apply/", ticked, follow=True)
    assert "All rights are in order" in page.text
    assert sorted(item.source for item in licence.items.all()) == ["A book", "A study"]


def test_the_rights_page_of_an_item_takes_a_licence_or_new_terms(maths, licence, signed_in):
    [version], client, holders = make_items(maths), signed_in("maintainer"), []
    for typed in ({"shared": licence.pk}, {"shared": licence.pk, "holder": "New"}, {}):
        client.post(f"/banks/main/items/{version}/rights/", typed)
        version.item.refresh_from_db()
        holders.append(version.item.rights and version.item.rights.holder)
    assert holders == ["A publisher", "New", None]


def test_evidence_comes_back_unchanged_to_maintainers_only_and_is_audited(bank, licence, signed_in):
    client, upload = signed_in("maintainer"), SimpleUploadedFile("Vertrag ä.html", b"<p>MARKER")
    client.post(f"/banks/main/licences/{licence.pk}/evidence/", {"file": upload})
    path = f"/banks/main/evidence/{licence.files.get().pk}/"
    for response in (client.get(path), client.get(f"/api{path}")):
        assert (response.getvalue(), response["Content-Type"]) == (
            b"<p>MARKER",
            "application/octet-stream",
        )
        assert response["Content-Disposition"].startswith("attachment")
    assert bank.audit.filter(verb="downloaded the evidence").count() == 2
    other = signed_in("author", "reviewer")
    assert [other.get(each).status_code for each in (path, f"/api{path}")] == [403, 403]
    assert "Vertrag" not in other.get(f"/banks/main/licences/{licence.pk}/").text


def test_another_banks_licence_and_evidence_do_not_exist(bank, signed_in):
    foreign = add_licence(OPERATOR, create_bank(OPERATOR, "other"), Terms("Owner"))
    file = evidence.add_evidence(OPERATOR, foreign, SimpleUploadedFile("a.pdf", b"1"))
    client = signed_in("admin")
    for path in (f"licences/{foreign.pk}/", f"evidence/{file.pk}/"):
        assert client.get(f"/banks/main/{path}").status_code == 404


def test_evidence_above_the_limit_is_refused_and_leaves_no_file(licence, storage):
    upload = SimpleUploadedFile("scan.pdf", bytes(25 * 2**20 + 1))
    with pytest.raises(Refusal, match=r"scan\.pdf is larger than 25 MB"):
        evidence.add_evidence(OPERATOR, licence, upload)
    assert not storage.exists()


def test_removed_evidence_leaves_the_storage(licence, storage, django_capture_on_commit_callbacks):
    file = evidence.add_evidence(OPERATOR, licence, SimpleUploadedFile("a.pdf", b"1"))
    with django_capture_on_commit_callbacks(execute=True):
        evidence.remove_evidence(OPERATOR, file)
    assert not (storage / file.file).exists()


def test_an_origin_is_edited_without_a_new_version_or_losing_what_an_import_kept(maths, signed_in):
    [version] = make_items(maths, origin={"feedback": "Well done", "name": "Old"})
    client = signed_in("author")
    typed = {"study": " A  study ", "computer": "yes"}
    page = client.post(f"/banks/main/items/{version}/origin/", typed, follow=True)
    assert "<dt>Suits the computer</dt><dd>yes</dd>" in page.text
    path = f"{API}/items/{version}/origin/"
    assert client.put(path, {"origin": {"colour": "red"}}, format="json").status_code == 400
    item = client.put(path, {"origin": {"id": "Q7"}}, format="json").json()
    assert item["origin"] == {
        "feedback": "Well done",
        "study": "A study",
        "computer": "yes",
        "id": "Q7",
    }
    assert item["versions"] == [str(version)]


def test_licences_are_kept_through_the_api(maths, photo, signed_in):
    [version], client = make_items(maths, source="A book"), signed_in("maintainer")
    terms = {"holder": "Owner", "purposes": ["Research"]}
    assert client.post(f"{API}/licences/", {"licence": "CC0"}, format="json").status_code == 400
    path = f"{API}/licences/{client.post(f'{API}/licences/', terms, format='json').json()['id']}/"
    client.post(f"{path}items/", {"items": [str(version)]}, format="json")
    client.put(f"{API}/media/{photo.name}/rights/", terms, format="json")
    client.post(f"{path}evidence/", {"file": SimpleUploadedFile("a.pdf", b"1")}, format="multipart")
    changed = client.put(path, terms | {"revision": 1, "until": day(3)}, format="json").json()
    assert [changed[key] for key in ("revision", "items", "media", "files")] == [2, 1, 1, 1]
    [concern] = client.get(f"{API}/rights/").json()["results"]
    assert (concern["item"], concern["media"]) == (str(version), None)
