import re

import pytest

from itembank.accounts.actors import OPERATOR
from itembank.imports.pasting import clean_paste
from tests.pages.clipboard import WORD, rtf


def pasted(bank, html, rich_text=b""):
    clean, notes = clean_paste(OPERATOR, bank, html, rich_text)
    return re.sub(r"\s*(</?(?:p|li|[ou]l|t[a-z]+)\b[^>]*>)\s*", r"\1", clean), notes


def test_word_keeps_its_meaning_and_loses_its_clutter(bank):
    html, notes = pasted(bank, WORD, rtf().encode())
    assert html == (
        "<p>Mix <b>warm</b> H<sub>2</sub>O for π minutes.</p>"
        '<ul><li>flour<ol type="a" start="2"><li>sifted</li></ol></li><li>salt</li></ul>'
        "<p>Take <math><mfrac><mn>3</mn><mi>x</mi></mfrac></math> of it.</p>"
        "<table><tbody><tr><td><p>Cups</p></td><td><p>4</p></td></tr></tbody></table>"
        f'<p><img src="media/{bank.media.get()}" width="160" height="60" alt="A bowl"></p>'
    )
    assert notes == []


@pytest.mark.parametrize("rich_text", ["", rtf(crop=300)], ids=["absent", "cropped"])
def test_a_picture_that_cannot_come_along_leaves_a_mark_and_a_note(bank, rich_text):
    html, notes = pasted(bank, WORD, rich_text.encode())
    assert ("[Missing: " in html, len(notes), bank.media.count()) == (True, 1, 0)


def test_the_banks_own_pictures_survive_copying_between_items(bank):
    pasted(bank, WORD, rtf().encode())
    own = f'media/{bank.media.get()}" alt="A bowl">'
    assert pasted(bank, f'<p><img src="/banks/main/{own}</p>') == (f'<p><img src="{own}</p>', [])


@pytest.mark.parametrize(
    ("html", "clean"),
    [
        (
            '<b style="font-weight:normal"><span style="font-weight:700">a</span> b</b>',
            "<b>a</b> b",
        ),
        ('<p onclick="x()">a<script>x()</script><input value="b"></p>', "<p>a</p>"),
        ('<meta charset="latin-1"><h1>Größe</h1>', "<h3>Größe</h3>"),
        ("", ""),
    ],
)
def test_other_programs_html_comes_out_clean(bank, html, clean):
    assert pasted(bank, html)[0] == clean
