import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from itembank.items import pictures
from tests.builders import make_items
from tests.exports.releases import BELL, FILM
from tests.pages.clipboard import png, wav

BANK = "/api/banks/main"
ITEM = f"{BANK}/items/M0011111"


@pytest.fixture
def author(signed_in):
    return signed_in("author")


def upload(client, name, data):
    return client.post(f"{BANK}/media/", {"file": SimpleUploadedFile(name, data)})


def send(client, method, address, **body):
    return getattr(client, method)(address, body, format="json")


@pytest.mark.parametrize(
    ("data", "tag", "kind"),
    [
        (png(), "img", "image/png"),
        (wav(), "audio", "audio/wav"),
        (BELL.data, "audio", "audio/mpeg"),
        (FILM.data, "video", "video/mp4"),
    ],
    ids=["png", "wav", "mp3", "mp4"],
)
def test_an_upload_is_known_by_its_content_and_can_go_into_an_item(maths, author, data, tag, kind):
    make_items(maths)
    stored = upload(author, "upload.html", data).json()
    assert (stored["tag"], author.get(f"{BANK}/{stored['src']}")["Content-Type"]) == (tag, kind)
    content = {"question": f'<{tag} src="{stored["src"]}"></{tag}>'}
    assert send(author, "put", f"{ITEM}/", revision=1, content=content).status_code == 200


@pytest.mark.parametrize(
    "data", [b"<svg xmlns='http://www.w3.org/2000/svg'/>", b"%PDF-1.7", png()[:50]]
)
def test_other_files_are_refused_by_name(bank, author, data):
    response = upload(author, "figure.png", data)
    assert (response.status_code, bank.media.count()) == (400, 0)
    assert "figure.png" in response.text


def test_a_file_may_be_as_large_as_its_limit_and_no_larger(author, monkeypatch):
    monkeypatch.setitem(pictures.MEGABYTES, "audio", 1)
    assert upload(author, "a.mp3", BELL.data.ljust(2**20)).status_code == 201
    assert "larger than the 1 MB" in upload(author, "a.mp3", BELL.data.ljust(2**20 + 1)).text


@pytest.mark.parametrize("prefix", [BANK, "/banks/main"])
@pytest.mark.parametrize(
    ("wanted", "status", "part"),
    [
        ("", 200, slice(None)),
        ("bytes=2-5", 206, slice(2, 6)),
        ("bytes=0-0", 206, slice(1)),
        ("bytes=100-", 206, slice(100, None)),
        ("bytes=-7", 206, slice(-7, None)),
        ("bytes=9-9999999", 206, slice(9, None)),
        ("bytes=9999999-", 416, slice(0)),
    ],
)
def test_a_player_gets_the_part_that_it_asks_for(author, prefix, wanted, status, part):
    sound = wav(40)
    address = f"{prefix}/{upload(author, 'a.wav', sound).json()['src']}"
    response = author.get(address, headers={"Range": wanted})
    assert (response.status_code, response.getvalue()) == (status, sound[part])
    assert "no-store" in response["Cache-Control"]


def test_a_program_can_follow_compare_and_restore_saves(maths, author):
    make_items(maths, approved=False)
    send(author, "put", f"{ITEM}/", revision=1, title="Renamed")
    [version] = author.get(f"{ITEM}/history/").json()
    assert [(save["name"], save["changed"]) for save in version["saves"]] == [
        ("M0011111@2", ["Title"]),
        ("M0011111@1", []),
    ]
    difference = {"part": "Title", "before": "A sum", "after": "Renamed"}
    assert author.get(f"{ITEM}/compare/").json() == [difference]
    restored = send(author, "post", f"{ITEM}/restore/", to="M0011111@1", revision=2).json()
    assert (restored["title"], restored["revision"]) == ("A sum", 3)


def test_a_program_can_copy_an_item_and_offer_it_as_a_template(maths, author):
    make_items(maths)
    assert send(author, "post", f"{ITEM}/copy/").json()["id"] == "M0021111"
    added = send(author, "post", f"{BANK}/templates/", name="Sums", item="M0021111").json()
    assert author.get(f"{BANK}/templates/").json()["results"] == [added]
    assert author.delete(f"{BANK}/templates/{added['id']}/").status_code == 204


def test_a_program_can_write_and_pin_a_stimulus_and_is_told_of_a_newer_one(maths, author):
    make_items(maths, approved=False)
    first = send(author, "post", f"{BANK}/stimuli/", title="Ferry", pages=["<p>Noon</p>"]).json()
    address = f"{BANK}/stimuli/{first['id']}/"
    send(author, "post", f"{address}items/", items=["M0011111"])
    edit = first | {"pages": ["<p>One</p>"]}
    assert [send(author, "put", address, **edit).status_code for _ in "ab"] == [200, 409]
    assert author.get(f"{address}?version=1").json() == first
    assert "newer_stimulus" in [hint["kind"] for hint in author.get(f"{ITEM}/hints/").json()]
    assert author.get(f"{ITEM}/").json()["stimulus"] == {"id": first["id"], "version": 1}
    assert send(author, "put", f"{ITEM}/", revision=2, stimulus=None).json()["stimulus"] is None
