import random
from importlib import import_module
from itertools import starmap
from statistics import fmean

import pytest
from django.apps import apps

from itembank.accounts.actors import OPERATOR
from itembank.banks.administration import create_bank
from itembank.items import duplicates, minhash
from itembank.items.content import Content
from itembank.items.duplicates import twins_among, twins_of
from itembank.items.enemies import make_enemies
from itembank.items.formats import SingleChoice
from itembank.items.models import WordingMark
from itembank.items.saves import last_save
from itembank.items.sheets import Sheet
from itembank.items.versions import NewItem, create_items, retire
from itembank.loop.advice import advise
from tests.builders import draft
from tests.imports.items.importing import CLASSIFIED, run, table
from tests.loop.finding import write

TRAIN = "A train covers 180 km in two hours and a half. What is its mean speed on the way?"
GARDEN = "A garden is 12 m long and 7 m wide. What is the length of a fence around it?"
OPTIONS = ("72 km an hour", "90 km an hour")


def test_a_reworded_item_is_found_but_not_another_banks_or_a_retired_one(bank, maths):
    original, retired, _other = write(maths, TRAIN), write(maths, TRAIN), write(maths, GARDEN)
    write(create_bank(OPERATOR, "other").domain("M"), TRAIN)
    retire(OPERATOR, retired.item, "Twice")
    copy = write(maths, TRAIN.replace("180", "240").upper())
    assert [twin.version for twin in twins_of(bank, copy.content, copy.item_id)] == [original]


def test_the_editor_warns_until_the_two_are_enemies(bank, maths):
    original, copy = write(maths, TRAIN), write(maths, TRAIN)
    sheet = Sheet.of(last_save(copy).snapshot)
    assert [hint.about for hint in advise(bank, sheet, copy.item)] == [original]
    make_enemies(OPERATOR, bank, [original, copy])
    assert advise(bank, sheet, copy.item) == []


def test_an_import_notes_twins_in_the_bank_and_within_the_file(bank, maths):
    write(maths, TRAIN)
    questions = (TRAIN.replace("180", "90"), GARDEN, GARDEN.replace("12", "15"))
    rows = [
        {"source_id": f"S{n}", "question": q, "format": "essay"} for n, q in enumerate(questions)
    ]
    [note] = run(bank, table(*rows), **CLASSIFIED)["notes"]
    assert note.endswith("M0021111 ≈ M0011111, M0041111 ≈ M0031111.")
    assert run(bank, table(*rows), **CLASSIFIED)["notes"] == []


def test_planted_twins_are_found_with_a_few_comparisons_for_each_item(bank, monkeypatch):
    rng, compared, exact = random.Random(1), [], duplicates.likeness
    monkeypatch.setattr(duplicates, "likeness", lambda *pair: compared.append(1) or exact(*pair))
    stock = ["which", "of", "the", "following", "statements", "is", "true"]
    texts = [[*stock, *(f"w{rng.randrange(3000)}" for _ in range(20))] for _ in range(400)]
    texts += [[*words[:15], "changed", *words[16:]] for words in texts[:100]]
    arriving = [(str(n), Content(question=" ".join(words))) for n, words in enumerate(texts)]
    assert twins_among(bank, arriving, set()) == [(str(400 + n), str(n)) for n in range(100)]
    assert len(compared) <= duplicates.COMPARED * len(texts)


def test_an_item_among_many_alike_is_compared_with_the_newest_few(bank, maths):
    new = NewItem(draft(maths, question=TRAIN))
    first, *rest = create_items(OPERATOR, bank, [new] * (duplicates.CROWD + 10))
    twins = {twin.version for twin in twins_of(bank, first.content, first.item_id)}
    assert len(twins) == duplicates.COMPARED and twins <= set(rest[-duplicates.CROWD :])


def test_the_marks_stay_those_that_banks_have_stored():
    wordless, train = minhash.marks_of([Content(), Content(question=TRAIN)])
    assert (wordless, train[:2]) == ([], [5701545493926122, 146635109830197210])


def test_marks_depend_on_no_neighbour_and_not_on_the_order_of_options():
    one, other = (Content((TRAIN,), response=SingleChoice(OPTIONS[::n], 0)) for n in (1, -1))
    [alone] = minhash.marks_of([one])
    assert minhash.marks_of([Content(question=GARDEN), other, Content()])[1] == alone
    assert minhash.marks_of([Content()]) == [[]]


def test_marks_are_shared_as_often_as_independent_minima_would_be():
    texts = [[f"w{n}x{k}" for k in range(20)] for n in range(2000)]
    ones = [Content(question=" ".join(words[:17])) for words in texts]
    others = [Content(question=" ".join(words[3:])) for words in texts]
    alike = duplicates.likeness(minhash.pieces_of(ones[0]), minhash.pieces_of(others[0]))
    pairs = list(zip(minhash.marks_of(ones), minhash.marks_of(others), strict=True))
    # Each within three standard errors.
    assert fmean(starmap(minhash.shared_minima, pairs)) / 16 == pytest.approx(alike, abs=0.008)
    missed = fmean(set(one).isdisjoint(other) for one, other in pairs)
    assert missed == pytest.approx((1 - alike**2) ** 8, abs=0.005)


def test_an_upgrade_makes_the_marks_anew(bank, maths):
    original, copy = write(maths, TRAIN), write(maths, TRAIN)
    WordingMark.objects.update(value=1)
    import_module("itembank.items.migrations.0002_new_marks").mark_anew(apps, None)
    assert [twin.version for twin in twins_of(bank, copy.content, copy.item_id)] == [original]
