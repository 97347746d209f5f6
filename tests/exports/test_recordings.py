"""Audio and video reach an export, or it names the item that it cannot show."""

import base64
import io
import zipfile

import pytest

from itembank.accounts.actors import OPERATOR
from itembank.banks.administration import create_bank
from itembank.errors import Refusal
from itembank.imports.decks import DeckItem, write_deck
from itembank.items.formats import SingleChoice
from itembank.items.lookup import versions_of
from tests.exports.releases import BELL, FILM, Spec, asking, exported, ids_of, release_of, unpacked

HEARD = asking(
    SingleChoice((f'<video src="media/{FILM.name}"></video>', "none"), 0),
    f'<p>Which fits? <audio src="media/{BELL.name}" title="A bell"></audio></p>',
)


@pytest.fixture
def release(maths):
    return release_of(maths, {"heard": Spec(HEARD), "read": Spec()})


@pytest.mark.parametrize("format_name", ["qti3", "qti21", "bundle", "concerto"])
def test_the_files_are_in_the_package(release, format_name):
    assert {BELL.data, FILM.data} <= set(unpacked(exported(release, format_name)).values())


def test_moodle_gets_them_inside_the_question(release):
    xml = exported(release, "catquiz").files["questions.xml"]
    assert base64.b64encode(BELL.data) in xml
    assert f"@@PLUGINFILE@@/{FILM.name}".encode() in xml


@pytest.mark.parametrize("format_name", ["qti3", "qti21", "catquiz"])
def test_they_come_back_by_import(release, format_name, command, tmp_path):
    export = exported(release, format_name)
    name = "questions.xml" if format_name == "catquiz" else export.download()[0]
    (tmp_path / name).write_bytes(export.files[name])
    other = create_bank(OPERATOR, "other", "Other bank")
    classes = "--domain", "M", "--subdomain", "1", "--demand", "1"
    command("import-items", "other", tmp_path / name, *classes)
    assert versions_of(other).first().content.media == {BELL.name, FILM.name}


def test_mirtcat_names_the_item_that_its_web_test_leaves_out(release):
    note = " ".join(exported(release, "mirtcat").files["README.txt"].decode().split())
    assert f"matrices or essays: {ids_of(release)['heard']}." in note


def test_a_workbook_describes_them(release):
    [workbook] = (data for name, data in exported(release, "xlsx").files.items() if "xlsx" in name)
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        assert any(b"[audio: A bell]" in archive.read(name) for name in archive.namelist())


def test_a_deck_refuses_the_item_by_name():
    with pytest.raises(Refusal, match="M0011111 holds audio or video"):
        write_deck([DeckItem("M0011111", "Bells", HEARD)], {}.__getitem__)
