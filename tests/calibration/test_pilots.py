from collections import Counter
from itertools import combinations, pairwise, permutations

import numpy as np
import pytest

from calibration import CalibrationError
from calibration.pilots import Section, balance, design, domain_orders, enemies_met, square


def meetings(booklets):
    return Counter(pair for booklet in booklets for pair in combinations(sorted(booklet), 2))


@pytest.mark.parametrize(
    ("items", "length"),
    [
        (73, 9),
        (133, 12),
        (7, 4),
        (11, 5),
        (16, 6),
        (21, 5),
        (35, 17),
        (37, 9),
        (40, 13),
        (91, 10),
        (25, 9),
        (25, 16),
        (31, 10),
        (31, 21),
        (45, 12),
    ],
)
def test_a_youden_square_has_each_item_once_at_each_position_and_pairs_equally_often(items, length):
    rows = square(items, length)
    assert (np.sort(rows, axis=0) == np.arange(items)[:, None]).all()
    together = length * (length - 1) // (items - 1)
    assert meetings(rows.tolist()) == dict.fromkeys(combinations(range(items), 2), together)
    assert balance(rows.tolist(), range(items)).exact


@pytest.mark.parametrize(("items", "length"), [(2, 2), (12, 2), (20, 6), (43, 7), (100, 10)])
def test_any_other_size_is_connected_and_nearly_balanced(items, length):
    report = balance(square(items, length).tolist(), range(items))
    assert report.connected
    assert (report.per_item, report.per_position) == ((length, length), (1, 1))
    assert report.per_pair[1] - report.per_pair[0] <= 2


def test_three_domains_give_798_booklets_of_33_items():
    sizes = {"M": (133, 12), "N": (133, 12), "L": (73, 9)}
    sections = [Section([(d, n) for n in range(v)], k) for d, (v, k) in sizes.items()]
    booklets = design(sections)
    assert (len(set(booklets)), {len(set(b)) for b in booklets}) == (798, {33})
    orders = Counter(tuple(dict.fromkeys(domain for domain, _ in b)) for b in booklets)
    assert orders == dict.fromkeys(permutations("MNL"), 133)
    maths, science, reading = (balance(booklets, section.items) for section in sections)
    assert (maths.exact, science.exact, maths.per_pair) == (True, True, (6, 6))
    assert reading.per_pair == (10, 11)  # 798 is no multiple of 73
    assert maths.persons_for(100) == 1109  # 100 × 133 / 12


def test_every_row_comes_in_every_order_when_their_numbers_share_a_factor():
    sections = [Section(range(6), 3), Section(range(10, 14), 2)]
    booklets = design(sections)
    assert len({(b[0] < 10, tuple(n for n in b if n < 10)) for b in booklets}) == 12


@pytest.mark.parametrize("count", [2, 3, 4, 5])
def test_each_domain_follows_each_other_equally_often(count):
    follows = Counter(pair for order in domain_orders(count) for pair in pairwise(order))
    assert (len(follows), len(set(follows.values()))) == (count * (count - 1), 1)


def test_blocks_divide_the_number_of_booklets():
    booklets = design([Section(range(20), 9, block=3)])
    report = balance(booklets, range(20))
    assert (len(booklets), report.per_item, report.pairs_met) == (7, (3, 3), 1)


def test_enemies_are_parted_where_the_design_has_room_and_named_where_it_has_none():
    enemies = [(0, 1), (1, 2), (5, 6), (7, 20)]
    assert not meetings(design([Section(range(30), 4)], enemies)).keys() & set(enemies)
    full = design([Section(range(7), 3)], enemies)
    assert enemies_met(full, enemies) == [(0, 1), (1, 2), (5, 6)]


def test_the_report_sees_a_design_that_falls_apart():
    report = balance([(0, 1), (2, 3)], range(4))
    assert (report.connected, report.per_pair, report.pairs_met) == (False, (0, 1), 2 / 6)


@pytest.mark.parametrize(("items", "length"), [(5, 6), (5, 1), (0, 0), (2001, 10)])
def test_impossible_sizes_are_refused(items, length):
    with pytest.raises(CalibrationError, match="from 2 items to all"):
        square(items, length)
