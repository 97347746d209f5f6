"""Small files of our own for walking the loop."""

import numpy as np

B = np.linspace(-1.2, 1.2, 10)[[4, 0, 1, 2, 3, 5, 6, 7, 8, 9]]
IDS = [f"M{number:03}1111" for number in range(1, len(B) + 1)]


def item_table():
    rows = [
        f"{id},Doubling {n},What is {n} + {n}?,{2 * n},{2 * n + 1},{2 * n + 2},A"
        for n, id in enumerate(IDS, 1)
    ]
    return "\n".join(["id,title,question,option_a,option_b,option_c,key", *rows])


def wide_answers(month=1, shift=0.0, persons=500):
    """Option letters. `shift` changes the first item's difficulty."""
    rng = np.random.default_rng(month)
    b = B + shift * (np.arange(len(B)) == 0)
    right = rng.logistic(size=(persons, len(B))) < rng.normal(size=(persons, 1)) - b
    letters = np.where(right, "A", rng.choice(["B", "C"], right.shape))
    rows = [f"p{month}-{n},2026-{month:02}-15,{','.join(row)}" for n, row in enumerate(letters)]
    return "\n".join([f"person,date,{','.join(IDS)}", *rows])
