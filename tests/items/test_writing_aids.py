"""Hints, marked differences, merging and formulas."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from itembank.items import markup
from itembank.items.comparison import Part
from itembank.items.hints import hints_for
from itembank.items.latex import latex_of
from itembank.items.merging import merge
from itembank.items.sheets import Answer, Sheet

IMG = f'<img src="media/{"a" * 64}.png"'
LONG = "Because the water evaporates in the sun"


@pytest.mark.parametrize(
    ("options", "key", "kinds"),
    [
        (("3", "4"), (0,), []),
        (("3", "4"), (), ["unfinished"]),
        (("3", "<b>3</b>.", "4"), (2,), ["twin_options"]),
        (("Co", "CO", "x<sub>2</sub>", "x<sup>2</sup>"), (0,), []),
        (("3", "", ""), (0,), ["empty_option"]),
        ((LONG, "It leaks", "It freezes"), (0,), ["long_key"]),
        ((LONG, "It leaks", "It freezes"), (1,), []),
        (("1000", "1"), (0,), []),
        ((f'{IMG} alt=" ">', "4"), (0,), ["no_alt_text"]),
        ((f'{IMG} alt="A box">', "4"), (0,), []),
    ],
)
def test_hints_name_the_flaws_and_nothing_else(bank, maths, options, key, kinds):
    classes = {"subdomain": maths.subdomain("1").pk, "demand": maths.demand("1").pk}
    sheet = Sheet(question="Why?", answer=Answer("single_choice", options, key=key), **classes)
    assert [hint.kind for hint in hints_for(bank, sheet)] == kinds


@pytest.mark.parametrize(
    ("before", "after", "gone", "come"),
    [
        ("<p>It costs 1.50 now</p>", "<p>It costs 1.75 now</p>", ["1.50"], ["1.75"]),
        ("is not so", "is <b>not</b> so", ["not"], ["not"]),
        ("<b>a</b> &amp; b", "<p><strong>a</strong> &amp; b c d</p>", [], ["c d"]),
        (f'{IMG} alt="A box">', f'{IMG} alt="A cube">', [f'{IMG} alt="A box">', "box"], None),
    ],
)
def test_changed_words_and_pictures_are_marked(before, after, gone, come):
    left, right = Part("", before, after).sides
    assert re.findall("<del>(.*?)</del>", left) == gone
    assert come is None or re.findall("<ins>(.*?)</ins>", right) == come


PIECES = ["a", " ", "b ", "&lt;", "<b>", "</b>", "<p>", "<math><mi>x</mi></math>", f"{IMG}>"]
HTML = st.lists(st.sampled_from(PIECES), max_size=8).map("".join).map(markup.sanitise)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(HTML, HTML)
def test_marking_changes_nothing_else(before, after):
    sides = Part("", before, after).sides
    unmarked = [re.sub("</?(del|ins)>", "", html) for html in sides]
    assert unmarked == [markup.sanitise(before), markup.sanitise(after)]


def sheets(who):
    text = st.sampled_from(["base", who])
    pages = st.lists(text, min_size=1, max_size=2).map(tuple)
    answer = st.builds(Answer, st.just("single_choice"), st.tuples(text, text), key=st.just((0,)))
    return st.builds(Sheet, pages=pages, question=text, instruction=text, answer=answer)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(sheets("base"), sheets("mine"), sheets("theirs"))
def test_keeping_both_loses_nobodys_text(base, mine, theirs):
    choices = {clash.name: "both" for clash in merge(base, mine, theirs, {})[1]}
    merged, clashes = merge(base, mine, theirs, choices)
    assert clashes == []
    for who, sheet in (("mine", mine), ("theirs", theirs)):
        assert " ".join(merged.body.html).count(who) == sheet.body.html.count(who)


@pytest.mark.parametrize(
    "latex", [r"\frac{x^{2}+1}{\sqrt[3]{y_{i}}}", r"\sqrt{2}\text{ cm}", r"5\%", r"\vec{v}^{2}"]
)
def test_a_formula_that_came_without_latex_can_be_edited_and_means_the_same(latex):
    imported = re.sub(
        "<annotation.*</annotation>", "", markup.sanitise(markup.formula(latex, False))
    )
    assert markup.plain(markup.formula(latex_of(imported), False)) == markup.plain(imported)


def test_a_recording_gets_controls_and_no_other_behaviour():
    source = f"media/{'a' * 64}.mp3"
    clean = markup.sanitise(f'<audio autoplay src="{source}" onplay="x()"></audio>')
    assert clean == markup.sanitise(clean) == f'<audio src="{source}" controls=""></audio>'
