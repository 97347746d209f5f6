"""A damaged or foreign file gives an import or a clear refusal."""

import random

import pytest
from lxml import etree

from itembank.errors import Refusal
from itembank.imports.decks import package, shapes
from tests.imports.decks.builder import Deck, equation, png, read, repacked, run
from tests.imports.decks.layouts import in_a_moved_and_stretched_group, in_a_table, matrix

VALUES = ("", "0", "-1", "x", "1.5", "50%", "9" * 30, "-" + "9" * 12, "../x", "true", "²")


@pytest.fixture(scope="module")
def sound():
    deck = Deck()
    slide = deck.slide()
    slide.text(run("Take ") + equation("<m:f><m:num><m:r><m:t>1</m:t></m:r></m:num></m:f>"), 40, 90)
    slide.picture(png("red"), 600, 150).crop_left = 0.2
    slide.shape(100, 200, 100, 100, kind="OVAL")
    in_a_table(deck.question(), 1)
    in_a_moved_and_stretched_group(deck.question(id=None), 1)
    matrix(deck, (0, 1, 0), id=None)
    deck.question(id=None, notes="Key: 4\nTolerance: 1").box()
    deck.question(id=None, notes="Key: B").text(["A) red", "B) blue"], 40, 200)
    return deck.data


def check_outcome(data, **options):
    try:
        parsed = read(data, **options)
    except Refusal as refusal:
        assert "deck.pptx" in str(refusal)
        return
    numbers = [number for item in parsed.items for number in item.slides]
    numbers += [entry.place.slide for entry in (*parsed.problems, *parsed.skipped)]
    assert sorted(numbers) == list(range(1, len(numbers) + 1))
    for item in parsed.items:
        assert item.content.media == {picture.name for picture in item.pictures}


def with_damaged_xml(data, chance):
    def damage(name, content):
        share = 0.7 if "slides/slide" in name and "rels" not in name else 0.03
        if not name.endswith((".xml", ".rels")) or chance.random() > share:
            return content
        root = etree.fromstring(content)
        for element in chance.choices(list(root.iter())[1:] or [root], k=3):
            if element.attrib and chance.random() < 0.7:
                element.set(chance.choice(element.keys()), chance.choice(VALUES))
            elif element.getparent() is not None:
                element.getparent().remove(element)
        return etree.tostring(root)

    return repacked(data, damage)


@pytest.mark.parametrize("seed", range(25))
def test_damaged_xml_never_gives_a_traceback(sound, seed):
    check_outcome(with_damaged_xml(sound, random.Random(seed)), pictures=seed < 2)


@pytest.mark.parametrize("seed", range(10))
def test_lost_and_cut_parts_never_give_a_traceback(sound, seed):
    chance = random.Random(seed)

    def damage(_name, content):
        return chance.choices([content, None, content[: len(content) // 2]], [40, 1, 1])[0]

    check_outcome(repacked(sound, damage))


@pytest.mark.parametrize("seed", range(10))
def test_flipped_bytes_never_give_a_traceback(sound, seed):
    chance, data = random.Random(seed), bytearray(sound)
    for _ in range(4):
        data[chance.randrange(len(data))] = chance.randrange(256)
    check_outcome(bytes(data))


@pytest.mark.parametrize("data", [b"", b"id,title\n", b"\xd0\xcf\x11\xe0" + bytes(600)])
def test_another_kind_of_file_is_refused_with_the_remedy(data):
    with pytest.raises(Refusal, match=r"deck\.pptx is not a PowerPoint presentation.*Save it"):
        read(data)


def test_a_download_that_broke_off_is_refused(sound):
    with pytest.raises(Refusal, match=r"deck\.pptx is damaged"):
        read(sound[:-500])


def test_a_slide_show_or_template_file_reads_like_a_presentation(sound):
    show = repacked(sound, lambda _n, part: part.replace(b"presentation.main", b"slideshow.main"))
    assert [item.digest for item in read(show, pictures=True).items] == [
        item.digest for item in read(sound).items
    ]


def test_an_item_does_not_come_in_without_its_damaged_first_slide(sound):
    parsed = read(
        repacked(sound, lambda name, part: part[:99] if name.endswith("/slide1.xml") else part)
    )
    assert [problem.place.slide for problem in parsed.problems] == [1, 2]
    assert len(parsed.items) == 4


def test_a_damaged_picture_holds_its_item_only(sound):
    parsed = read(repacked(sound, lambda name, part: part[:50] if name.endswith(".png") else part))
    assert [problem.place.slide for problem in parsed.problems] == [1, 2]
    assert "image1.png is damaged" in parsed.problems[0].message


def test_a_deck_may_have_as_many_slides_as_the_limit_and_no_more(sound, monkeypatch):
    monkeypatch.setattr(package, "MAX_SLIDES", 6)
    assert len(read(sound).items) == 5
    monkeypatch.setattr(package, "MAX_SLIDES", 5)
    with pytest.raises(Refusal, match="has 6 slides"):
        read(sound)


def test_a_slide_with_too_many_shapes_is_a_problem(monkeypatch):
    deck = Deck()
    deck.item()
    monkeypatch.setattr(shapes, "MAX_SHAPES", 12)
    assert deck.only()
    monkeypatch.setattr(shapes, "MAX_SHAPES", 11)
    assert deck.kinds() == ["too_large"]


def test_a_slide_with_too_much_text_is_a_problem():
    deck = Deck()
    deck.item().text("word " * 20_000, 600, 100)
    assert deck.kinds() == ["too_large"]
