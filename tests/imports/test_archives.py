import io
import zipfile

import pytest
from PIL import Image

from itembank.errors import Refusal
from itembank.imports import archives
from itembank.imports.archives import Archive, load_image, parse_xml


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def saved(size, kind="PNG", **options):
    buffer = io.BytesIO()
    Image.new("RGB", size).save(buffer, kind, **options)
    return buffer.getvalue()


def test_entries_are_found_however_their_path_is_spelt():
    archive = Archive("a.zip", zipped({"media\\one.txt": "1", "folder/": ""}))
    assert archive.names == ["media/one.txt"]
    assert archive.read("/items/../media/one.txt") == b"1"


def test_a_path_never_leads_out_of_the_archive(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    with pytest.raises(Refusal, match=r"a\.zip lacks its part"):
        Archive("a.zip", zipped({"one": "1"})).read(str(tmp_path / "private.txt"))


@pytest.mark.parametrize(("limit", "exact"), [("MAX_ENTRIES", 2), ("MAX_UNPACKED", 200)])
def test_an_archive_may_reach_each_limit_but_not_pass_it(monkeypatch, limit, exact):
    data = zipped({"one": bytes(100), "two": bytes(100)})
    monkeypatch.setattr(archives, limit, exact)
    assert len(Archive("a.zip", data).names) == 2
    monkeypatch.setattr(archives, limit, exact - 1)
    with pytest.raises(Refusal, match=r"a\.zip .* more than"):
        Archive("a.zip", data)


def test_an_entry_larger_than_it_declares_is_refused():
    data = zipped({"one": bytes(70_000)}).replace((70_000).to_bytes(4, "little"), b"\x09\0\0\0")
    with pytest.raises(Refusal, match="one is damaged"):
        Archive("a.zip", data).read("one")


def test_an_unusual_compression_is_refused():
    with pytest.raises(Refusal, match="unusual way"):
        Archive("a.zip", zipped({"one": "1"}, zipfile.ZIP_BZIP2)).read("one")


def test_an_entity_is_refused_and_its_file_is_not_read(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    xml = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">]><a>&e;</a>'
    with pytest.raises(Refusal, match=r"^a\.xml uses XML entities"):
        parse_xml("a.xml", xml.encode())


def test_xml_may_nest_deeply_but_not_without_end():
    assert parse_xml("a.xml", b"<a>" * 200 + b"</a>" * 200).tag == "a"
    with pytest.raises(Refusal, match=r"a\.xml is not valid XML"):
        parse_xml("a.xml", b"<a>" * 300 + b"</a>" * 300)


def test_a_picture_may_reach_the_pixel_limit_but_not_pass_it(monkeypatch):
    monkeypatch.setattr(archives, "MAX_PIXELS", 100)
    assert load_image("a.png", saved((10, 10))).size == (10, 10)
    with pytest.raises(Refusal, match=r"a\.png has more than"):
        load_image("a.png", saved((101, 1)))


@pytest.mark.parametrize(
    "data", [b"<svg/>", saved((10, 10))[:45], saved((10, 10), "EPS")], ids=range(3)
)
def test_a_damaged_or_rare_picture_is_refused(data):
    with pytest.raises(Refusal, match=r"a\.png is damaged"):
        load_image("a.png", data)


def test_a_photograph_is_turned_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert load_image("a.jpg", saved((20, 10), "JPEG", exif=exif)).size == (10, 20)
