import pytest
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Pt

from tests.imports.decks.builder import COLOURS, Deck, bold, equation, opened, png, run


def page_of(*lines):
    deck = Deck()
    deck.slide().text(list(lines), 40, 100, 800)
    deck.item()
    return deck


def test_stimulus_question_and_instruction_are_told_apart():
    deck = Deck()
    slide = deck.item()
    slide.text("A long text stands in the column on the right. Is it read?", 600, 90, 300)
    content = deck.only().content
    assert content.pages == ("<p>A long text stands in the column on the right. Is it read?</p>",)
    assert content.question == "<p>Which colour is the sky?</p>"
    assert content.instruction == "<p>Select the correct answer.</p>"


def test_a_title_that_asks_is_the_question():
    deck = Deck()
    deck.slide("Which colour is the sky?").options(COLOURS, 2)
    assert deck.only().content.question == "<p>Which colour is the sky?</p>"


@pytest.mark.parametrize(
    ("line", "html"),
    [
        (run("CO") + run("2", 'baseline="-25000"'), "<p>CO<sub>2</sub></p>"),
        (
            run("n") + bold("o") + bold("t") + run("!", 'i="1" u="sng"'),
            "<p>n<b>ot</b><u><i>!</i></u></p>",
        ),
        (run("12 \uf06dg", children='<a:sym typeface="Symbol"/>'), "<p>12 μg</p>"),
        (run("p £ W", children='<a:latin typeface="Symbol"/>'), "<p>π ≤ Ω</p>"),
        (run("a \uf0e0 b", children='<a:sym typeface="Wingdings"/>'), "<p>a → b</p>"),
        ("one\ntwo", "<p>one<br>two</p>"),
        (
            run("<script>x</script> & {{ y }}"),
            "<p>&lt;script&gt;x&lt;/script&gt; &amp; {{ y }}</p>",
        ),
        ('<a:pPr><a:buChar char="-"/></a:pPr>' + run("one"), "<ul><li>one</li></ul>"),
        (
            '<a:pPr><a:buAutoNum type="romanUcPeriod" startAt="3"/></a:pPr>' + run("three"),
            '<ol type="I" start="3"><li>three</li></ol>',
        ),
    ],
)
def test_text_keeps_its_meaning(line, html):
    assert page_of(line).only().content.pages[0] == html


def test_an_unknown_symbol_holds_every_slide_of_the_item():
    deck = page_of(run("\uf021", children='<a:sym typeface="Webdings"/>'))
    assert deck.kinds() == ["unreadable"] * 2


def m(name, inner="", **parts):
    inner += "".join(m(part, f"<m:r><m:t>{text}</m:t></m:r>") for part, text in parts.items())
    return f"<m:{name}>{inner}</m:{name}>"


@pytest.mark.parametrize(
    ("omml", "mathml"),
    [
        (m("r", m("t", "𝑥-1,5&lt;²")), "<mi>x</mi><mo>−</mo><mn>1,5</mn><mo>&lt;</mo><mn>²</mn>"),
        (m("r", m("t", "𝑥²")), "<mi>x</mi><mn>²</mn>"),
        (m("f", num="1", den="𝑛"), "<mfrac><mn>1</mn><mi>n</mi></mfrac>"),
        (
            m("sSubSup", e="a", sub="1", sup="2"),
            "<msubsup><mi>a</mi><mn>1</mn><mn>2</mn></msubsup>",
        ),
        (m("rad", m("deg"), e="2"), "<msqrt><mn>2</mn></msqrt>"),
        (m("rad", deg="3", e="8"), "<mroot><mn>8</mn><mn>3</mn></mroot>"),
        (
            m(
                "d",
                m("dPr", '<m:begChr m:val="["/><m:sepChr m:val=";"/>')
                + m("e", m("r", m("t", "0"))),
                e="1",
            ),
            "<mrow><mo>[</mo><mn>0</mn><mo>;</mo><mn>1</mn><mo>)</mo></mrow>",
        ),
        (
            m("nary", m("naryPr", '<m:chr m:val="∑"/>'), sub="1", sup="n", e="k"),
            "<mrow><munderover><mo>∑</mo><mn>1</mn><mi>n</mi></munderover><mi>k</mi></mrow>",
        ),
        (
            m("acc", m("accPr", '<m:chr m:val="\u20d7"/>'), e="v"),
            '<mover accent="true"><mi>v</mi><mo>→</mo></mover>',
        ),
        (m("m", m("mr", e="1")), "<mtable><mtr><mtd><mn>1</mn></mtd></mtr></mtable>"),
        (
            m("sPre", sub="6", sup="14", e="C"),
            "<mmultiscripts><mi>C</mi><mprescripts></mprescripts>"
            "<mn>6</mn><mn>14</mn></mmultiscripts>",
        ),
    ],
)
def test_an_equation_arrives_as_mathml_among_its_text(omml, mathml):
    page = page_of(run("Take ") + equation(omml) + run(" now.")).only().content.pages[0]
    assert page == f"<p>Take <math>{mathml}</math> now.</p>"


def test_an_equation_with_an_unknown_part_holds_the_item():
    assert page_of(equation(m("novelty", e="1"))).kinds() == ["unreadable"] * 2


def test_a_table_keeps_its_merged_and_empty_cells():
    deck = Deck()
    table = deck.slide().table([("Day", ""), ("Mon", "")], 40, 100, (100, 100), headed=True)
    table.cell(0, 0).merge(table.cell(0, 1))
    deck.item()
    assert deck.only().content.pages[0] == (
        '<table><tbody><tr><th colspan="2">Day</th></tr>'
        "<tr><td>Mon</td><td></td></tr></tbody></table>"
    )


def half_red():
    image = Image.new("RGB", (100, 100), "blue")
    image.paste("red", (50, 0, 100, 100))
    return image


def has_red(picture):
    return any(r > 200 and g < 60 and b < 60 for _n, (r, g, b) in opened(picture).getcolors(10**6))


@pytest.mark.parametrize("turn", [0, 90])
def test_what_was_cropped_away_is_in_no_picture(renderer, turn):
    deck = Deck()
    picture = deck.item().picture(png(half_red()), 600, 150, 100, 200)
    picture.crop_right, picture.crop_left, picture.rotation = 0.55, -0.1, turn
    pictures = deck.only(pictures=True).pictures
    assert [has_red(picture) for picture in pictures] == [False, False]


def test_what_a_shape_covers_is_in_no_picture(renderer):
    deck = Deck()
    slide = deck.item()
    slide.picture(png(half_red()), 600, 150, 200, 200)
    slide.shape(695, 145, 110, 210, "FFFFFF")
    assert [has_red(picture) for picture in deck.only(pictures=True).pictures] == [False, False]


def test_a_tiff_becomes_a_png():
    deck = Deck()
    deck.item().picture(png("red", kind="TIFF"), 600, 150)
    (picture,) = deck.only().pictures
    assert (picture.extension, has_red(picture)) == ("png", True)


def test_a_drawing_is_cut_from_the_slide_with_its_labels(renderer):
    deck = Deck()
    slide = deck.item()
    slide.shape(600, 150, 200, 100, "FF0000", "RIGHT_TRIANGLE")
    slide.text("12 cm", 660, 252, 80)
    item = deck.only(pictures=True)
    assert "12 cm" in item.content.text
    assert has_red(item.pictures[0])
    assert opened(item.pictures[0]).size == pytest.approx((520, 340), abs=20)  # 2.5 pixels a point


def test_a_rectangle_with_its_label_inside_is_a_drawing():
    deck = Deck()
    deck.item().shape(600, 150, 200, 120, text="24 m²")
    content = deck.only().content
    assert (len(content.media), "24 m²" in content.text) == (1, True)


def test_a_framed_passage_stays_text():
    deck = Deck()
    deck.item().shape(
        600, 150, 300, 120, "EEEEEE", text="The shop is closed on Mondays from now on."
    )
    assert deck.only().content.pages == ("<p>The shop is closed on Mondays from now on.</p>",)


def test_scattered_shapes_are_one_figure():
    deck = Deck()
    slide = deck.item()
    for index in range(4):
        slide.shape(600 + 70 * index, 150 + 60 * (index % 2), 30, 30, kind="OVAL")
    assert "".join(deck.only().content.html).count("<img") == 1


def test_a_table_with_pictures_on_it_is_shown_as_a_whole():
    deck = Deck()
    slide = deck.item()
    slide.table([("Monday", ""), ("Tuesday", "")], 600, 150, (120, 120), 60)
    slide.picture(png("red"), 740, 155, 50, 50)
    content = deck.only().content
    assert ("<table" in content.pages[0], "Tuesday" in content.text) == (False, True)


def test_a_chart_is_cut_from_the_slide(renderer):
    deck, data = Deck(), CategoryChartData()
    data.categories = ["May", "June"]
    data.add_series("Rain", (3, 5))
    deck.item().shapes.add_chart(
        XL_CHART_TYPE.COLUMN_CLUSTERED, *map(Pt, (560, 150, 360, 240)), data
    )
    colours = opened(deck.only(pictures=True).pictures[0]).getcolors(10**6)
    assert sum(count for count, (r, _g, b) in colours if b > r + 50) > 10_000  # the two blue bars


def test_a_picture_that_is_only_linked_holds_the_item():
    deck = Deck()
    blip = deck.item().picture(png("red"), 600, 150).element.find(".//{*}blip")
    blip.attrib.clear()
    assert deck.kinds() == ["unreadable"]


def test_text_hidden_under_a_shape_holds_the_item():
    deck = Deck()
    slide = deck.item()
    slide.text("It is blue.", 600, 400, 150)
    slide.shape(590, 390, 170, 50)
    assert deck.kinds() == ["unclear_layout"]


def test_hidden_and_parked_shapes_are_no_content():
    deck = Deck()
    slide = deck.item()
    before = deck.only()
    slide.text("Draft", 600, 400).element.find(".//{*}cNvPr").set("hidden", "1")
    slide.square(-60, 200, dark=True)
    assert deck.only() == before
