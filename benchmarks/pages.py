"""Time the item list and an item's page with 1,000 items, and again with 100,000.

    python -m benchmarks.pages [--items 100000] [--repeats 15] [--clock cpu|wall]

Each is the median of whole requests, from the URL to the rendered page, in a new bank in a
temporary folder. For PostgreSQL, run it under `python -m tests.services`, with `--clock wall`.
"""

import argparse
import os
import statistics
import time
from collections.abc import Callable
from typing import Any

import django
from tabulate import tabulate

SMALL = 1000


def pages(item: str, words: list[str]) -> dict[str, str]:
    return {
        "List": "?",
        "List, page 10": "?page=10",
        "List by title": "?sort=title",
        "List, hardest first": "?sort=-b",
        "Search: a word in most items": f"?search={words[0]}",
        "Search: a word in 3%": f"?search={words[90]}",
        "Search: two words": f"?search={words[20]}+{words[30]}",
        "Search: part of an ID": f"?search={item[1:7]}",
        "Search: nothing found": "?search=unheard-of",
        "Domain and status": "?domain=N&status=in_review",
        "Subdomain and demand": "?subdomain=Matter&demand=Connect",
        "A status that no item has": "?status=changes_requested",
        "A tag on 20%": "?tag=common",
        "A tag on 0.5%": "?tag=rare",
        "Author": "?author=author3",
        "Rights holder": "?holder=A+publisher",
        "Rights unclear": "?needs=rights",
        "Custom field": "?field_year_min=7&field_year_max=8",
        "Difficulty from 2 to 3": "?b_min=2&b_max=3",
        "Flag": "?flag=misfit",
        "Search, tag, band and status": f"?search={words[0]}&tag=common&band=3&status=approved",
        "Item": f"{item}/",
    }


def measure(client: Any, path: str, repeats: int, clock: Callable[[], float]) -> tuple[float, int]:
    """Milliseconds and queries."""
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    with CaptureQueriesContext(connection) as queries:
        response = client.get(path)
    count = len(queries)
    assert response.status_code == 200 and b'role="alert"' not in response.content, path
    times = []
    for _ in range(repeats):
        start = clock()
        client.get(path)
        times.append(clock() - start)
    return 1000 * statistics.median(times), count


def compare(size: int, repeats: int, clock: Callable[[], float]) -> None:
    from django.db import connection
    from django.test import Client

    from benchmarks.big_bank import WORDS, grow
    from itembank.accounts.actors import OPERATOR
    from itembank.accounts.models import User
    from itembank.banks.administration import configure, create_bank, set_roles
    from itembank.items.models import ItemVersion

    bank = create_bank(OPERATOR, "big")
    bank = configure(OPERATOR, bank, {}, id_pattern=bank.id_pattern.replace(":03", ":06"))
    authors = [User.objects.create(username=f"author{n}") for n in range(10)]
    for user in authors:
        set_roles(OPERATOR, bank, user, ["maintainer"])
    client = Client(SERVER_NAME="localhost")
    client.force_login(authors[0])
    results: dict[str, list[tuple[float, int]]] = {}
    for items in (SMALL, size):
        start = clock()
        grow(bank, items, authors)
        if connection.vendor == "postgresql":
            connection.cursor().execute("VACUUM ANALYZE")  # as autovacuum soon would
        print(f"Built {items:,} items in {clock() - start:.0f} s")
        for name, path in pages(str(ItemVersion.objects.get(pk=777)), WORDS).items():
            timed = measure(client, f"/banks/big/items/{path}", repeats, clock)
            results.setdefault(name, []).append(timed)
    rows = [(n, a, b, b / a, f"{p} / {q}") for n, ((a, p), (b, q)) in results.items()]
    header = ["Page", f"{SMALL:,} (ms)", f"{size:,} (ms)", "Ratio", "Queries"]
    print(tabulate(rows, header, "github", floatfmt=("", ".0f", ".0f", ".1f")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=15)
    parser.add_argument("--clock", choices=["cpu", "wall"], default="cpu")
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"  # a temporary data folder
    django.setup()
    from django.core.management import call_command

    call_command("migrate", verbosity=0)
    clock = time.process_time if options.clock == "cpu" else time.perf_counter
    compare(options.items, options.repeats, clock)


if __name__ == "__main__":
    main()
