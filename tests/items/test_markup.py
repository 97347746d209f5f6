import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from itembank.errors import Refusal
from itembank.items import markup

NAME = "a" * 64 + ".png"


def test_scripts_handlers_styles_and_links_do_not_survive():
    html = '<p style="color:red" onclick="x()">a<script>x()</script> <a href="/b">b</a></p>'
    assert markup.sanitise(html) == "<p>a b</p>"


@pytest.mark.parametrize(
    "source", ["http://example.invalid/a.png", "../secret.png", "data:image/png;base64,AA"]
)
def test_a_picture_from_elsewhere_is_refused_and_not_dropped(source):
    with pytest.raises(Refusal, match="outside the bank"):
        markup.sanitise(f'<img src="{source}" alt="">')


def test_own_pictures_are_found_and_text_that_looks_like_one_is_not():
    html = markup.sanitise(
        f'<p>src="media/{"b" * 64}.png" <img alt="a > b" src="media/{NAME}"></p>'
    )
    assert markup.media_in(html) == [NAME]
    assert f'src="/m/{NAME}"' in markup.with_media_at(html, "/m/")


def test_a_formula_becomes_mathml_that_keeps_its_latex_and_reads_in_one_line():
    html = markup.sanitise(markup.inline_from_text(r"Is \(\frac{x^{2}+1}{4}\) < 2?"))
    assert "<mfrac>" in html
    assert r"\frac{x^{2}+1}{4}</annotation>" in html
    assert markup.plain(html) == "Is (x^2+1)/4 < 2?"


@pytest.mark.parametrize("latex", [r"\frac{1}", r"\nosuchcommand"])
def test_a_broken_formula_is_refused(latex):
    with pytest.raises(Refusal, match="not valid LaTeX"):
        markup.inline_from_text(rf"\({latex}\)")


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("ab <>&\"'/=;\n#{}%ä"))
def test_typed_text_stays_text(text):
    assert markup.plain(markup.sanitise(markup.paragraphs_from_text(text))) == " ".join(
        text.split()
    )


@pytest.mark.parametrize(
    ("latex", "part"),
    [
        (r"\sqrt23", "<mn>2</mn></mrow></msqrt><mn>3</mn>"),
        (r"\sqrt[3]27", "</mroot><mn>7</mn>"),
        (r"\binom52", "<mn>5</mn></mrow><mrow><mn>2</mn>"),
        (r"\mleft(x\mright)", "<mi>x</mi>"),
        (r"\text{a<b \& c}", "a&lt;b&nbsp;&amp;&nbsp;c</mtext>"),
        (r"1{,}5", "<mn>1,5</mn>"),
        (r"\mathrm{m}", '<mi mathvariant="normal">m</mi>'),
    ],
)
def test_terse_latex_means_what_it_means_to_tex(latex, part):
    assert part in markup.sanitise(markup.formula(latex, False))


@given(text=st.text('<>/p&;a \xa0\r\n\x00\x0b\x7f\x85\ufeff"é'), wrapped=st.booleans())
def test_text_that_skips_the_parser_is_what_the_parser_would_give(text, wrapped):
    html = f"<p>{text}</p>" if wrapped else text
    assert markup.sanitise(html) == markup.printable(markup._CLEANER.clean(html))


@pytest.mark.parametrize(
    ("latex", "line"),
    [
        ("(x+3)^2", "(x+3)^2"),
        (r"\frac{(a)+(b)}{2}", "((a)+(b))/2"),
        (r"\sqrt[3]{8}", "8^(1/3)"),
        ("x_1^2", "x1^2"),
    ],
)
def test_a_formula_keeps_its_meaning_in_one_line(latex, line):
    assert markup.plain(markup.formula(latex, False)) == line
