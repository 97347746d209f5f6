import io
import random
import zipfile

import pytest
from msgspec.structs import replace
from PIL import Image
from pptx.dml.color import RGBColor

from itembank.errors import Refusal
from itembank.imports.decks import DeckItem, template_deck, write_deck
from itembank.items.content import Content
from itembank.items.formats import Essay, Matrix, MultipleChoice, ShortAnswer, SingleChoice
from itembank.items.markup import inline_from_text, plain
from itembank.items.pictures import Picture
from tests.imports.decks.builder import DARK, LIGHT, Deck, read, repacked

PICTURES = [
    Picture.of(Image.new("RGB", (90, 60), c), photograph=c == "red") for c in ("red", "blue")
]
MEDIA = {picture.name: picture.data for picture in PICTURES}
RED, BLUE = (f'<img src="media/{picture.name}" alt="A patch">' for picture in PICTURES)
FORMULA = inline_from_text(r"\(\sqrt{x^2} + \frac{1}{2}\)")
RESPONSES = [
    SingleChoice(("one", "H<sub>2</sub>O", FORMULA), 1),
    SingleChoice((RED, BLUE), 1),
    SingleChoice(tuple(f"option {number}" for number in range(26)), 25),
    MultipleChoice(("one", "two<br>lines", f"three {RED}"), (0, 2), partial_credit=True),
    MultipleChoice(("one", "two"), (1,)),
    Matrix(("yes", "no"), ("first", "second", "third"), (1, 0, 1), partial_credit=True),
    Matrix(("yes", "no"), ("only",), (1,)),
    ShortAnswer(("1.5", "1,5"), tolerance=0.125, unit="km/h"),
    ShortAnswer(("NaCl",), case_sensitive=True),
    Essay(4),
]
BLOCKS = [
    "<p>Plain &amp; <b>bold</b>, <em>stressed</em> and <code>&lt;coded&gt;</code>.</p>",
    f"<p>Take {FORMULA} here.</p>",
    f"<p>{RED}</p>",
    "<h3>Rules</h3><ul><li>one</li><li><p>two</p></li></ul>",
    '<ol type="a"><li>first</li><li>second</li></ol>',
    f'<table><tr><th colspan="2">Head</th></tr><tr><td rowspan="2">{FORMULA}</td><td>{BLUE}</td>'
    "</tr><tr><td></td></tr></table>",
    f"<blockquote>{'A long passage goes on and on. ' * 40}</blockquote>",
    "<pre>x = 1\n  y = 2</pre>",
]


def item_with(response, *pages, number=1):
    content = Content(pages or ("<p>Some text.</p>",), "<p>Which is it?</p>", "", response)
    return DeckItem(f"M{number:03}1111", f"Item {number}", content.sanitised())


def random_items(seed):
    chance = random.Random(seed)
    return [
        item_with(
            response,
            *(
                "".join(chance.choices(BLOCKS, k=chance.randint(0, 4)))
                for _ in range(chance.randint(1, 2))
            ),
            number=number,
        )
        for number, response in enumerate(RESPONSES, 1)
    ]


def written(items):
    return write_deck(items, MEDIA.__getitem__)


@pytest.mark.parametrize("seed", range(2))
def test_exported_items_come_back_unchanged(seed):
    items = random_items(seed)
    parsed = read(Deck(written(items)).data)
    assert parsed.problems == []
    assert [DeckItem(item.id, item.title, item.content) for item in parsed.items] == items
    assert all(MEDIA[p.name] == p.data for item in parsed.items for p in item.pictures)


def test_the_slides_alone_carry_the_text_format_key_and_scoring():
    def essence(content):
        return content.text, content.response.map_html(lambda html: plain(html).replace(" ", ""))

    items = [item_with(response, number=number) for number, response in enumerate(RESPONSES, 1)]
    bare = repacked(written(items), lambda _name, part: part.replace(b"urn:itembank", b"urn:other"))
    parsed = read(bare)
    assert parsed.problems == []
    assert [essence(item.content) for item in parsed.items] == [essence(i.content) for i in items]


def test_an_exported_item_gets_a_slide_picture_with_regions(renderer):
    item = item_with(RESPONSES[5], BLOCKS[2])
    (back,) = read(written([item]), pictures=True).items
    assert replace(back.content, slides=()) == item.content
    assert [(r.row, r.option) for r in back.content.slides[0].regions][-3:] == [
        (1, 1),
        (2, 0),
        (2, 1),
    ]


def test_a_key_changed_in_powerpoint_counts():
    deck = Deck(written([item_with(SingleChoice(("one", "two"), 1))]))
    squares = [shape for shape in deck.file.slides[0].shapes if shape.width == shape.height]
    for square, colour in zip(squares, (DARK, LIGHT), strict=True):
        square.fill.fore_color.rgb = RGBColor.from_string(colour)
    assert deck.only().content.response.key == 0


@pytest.mark.parametrize(("old", "new"), [(b"Some text.", b"More text."), (b"NaCl", b"KCl")])
def test_text_or_notes_changed_in_powerpoint_count(old, new):
    data = written([item_with(RESPONSES[8])])
    (item,) = read(
        repacked(
            data,
            lambda _name, part: (
                part.replace(old, new, 1) if b"<a:t>" in part.partition(old)[0][-12:] else part
            ),
        )
    ).items
    assert new in str(item.content).encode()


def test_each_part_is_written_once_under_a_name_of_its_own():
    items = [item_with(RESPONSES[8], f"<p>{RED}{BLUE}</p>", number=number) for number in (1, 2)]
    names = zipfile.ZipFile(io.BytesIO(written(items))).namelist()
    assert len(set(names)) == len(names)
    assert sorted(name for name in names if "media" in name) == [
        "ppt/media/image1.jpg",
        "ppt/media/image2.png",
    ]


def test_an_item_whose_content_is_kept_elsewhere_is_refused_by_name():
    with pytest.raises(Refusal, match="M0011111 has no content"):
        written([DeckItem("M0011111", "Elsewhere", Content())])


def test_the_template_imports_as_one_item_of_each_format():
    parsed = read(template_deck())
    assert [(item.content.format, item.held) for item in parsed.items] == [
        (name, None)
        for name in ("single_choice", "multiple_choice", "matrix", "short_answer", "essay")
    ]
    assert (parsed.problems, [skipped.reason for skipped in parsed.skipped]) == ([], ["hidden"])
