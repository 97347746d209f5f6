"""Time every feature by page, by API and by command, and print the results as Markdown.

    python -m benchmarks.features --sizes usual tenfold --databases sqlite --features "export|dif"

Each result is added to the file --results at once, and the report covers all that it holds.
A command runs in a process that has started already; that start is measured once. A page's time
includes opening its form, the page that follows, and their charts. PostgreSQL is started as for
the tests, without fsync. It needs Linux, and LibreOffice for the pictures of a deck.
"""

import argparse
import json
import multiprocessing
import os
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

import django

from benchmarks.features.installation import Installation
from benchmarks.features.report import DATABASES, INTERFACES, report
from benchmarks.features.sizes import SIZES
from tests.services import postgres


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("--sizes", nargs="+", choices=SIZES, default=["usual", "tenfold", "top"])
    add("--databases", nargs="*", choices=DATABASES, default=DATABASES, help="none: only report")
    add("--interfaces", nargs="+", choices=INTERFACES, default=INTERFACES)
    add("--features", default="", metavar="PATTERN", help="to find in their names")
    add("--without", default="", metavar="PATTERN", help="of features to leave out")
    add("--once", nargs="+", choices=SIZES, default=[], help="long jobs by the last interface only")
    add("--limit", type=float, default=600, metavar="SECONDS", help="for one step")
    add("--clock", choices=["wall", "cpu"], default="wall", help="of the report")
    add("--seed", type=int, default=1)
    add("--results", type=Path, default=Path("features.jsonl"), metavar="FILE")
    add("--folder", type=Path, help="keeps the inputs for the next run, and the last installation")
    return parser.parse_args()


def run_database(database: str, options: argparse.Namespace) -> None:
    with postgres() if database == "postgresql" else nullcontext("") as server:
        installation = Installation(options.folder / "home", server)
        for name in [name for name in os.environ if name.startswith("ITEMBANK_")]:
            del os.environ[name]  # they might name a real broker or store
        os.environ.update(installation.environment, DJANGO_SETTINGS_MODULE="itembank.settings")
        django.setup()
        from benchmarks.features.measuring import warm_up
        from benchmarks.features.running import run_size

        warm_up()
        for size in options.sizes:
            for result in run_size(installation, size, options):
                line = json.dumps({"database": database, "size": size} | result)
                with options.results.open("a") as file:
                    print(line, file=file)
                print(line, file=sys.stderr)


def main() -> None:
    options = parse()
    options.results.touch()
    with tempfile.TemporaryDirectory() as temporary:
        options.folder = (options.folder or Path(temporary)).resolve()
        options.folder.mkdir(parents=True, exist_ok=True)
        for database in options.databases:  # Django takes its settings once in a process
            fork = multiprocessing.get_context("fork")
            process = fork.Process(target=run_database, args=(database, options))
            process.start()
            process.join()
            if process.exitcode:
                sys.exit(
                    f"The run on {database} broke off. {options.results} has what it measured."
                )
    results = [json.loads(line) for line in options.results.read_text().splitlines()]
    print(report(results, options.clock))
    sys.exit(any("error" in result for result in results))


if __name__ == "__main__":
    main()
