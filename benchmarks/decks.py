"""Time a deck's import against plain LibreOffice to PDF to PNG, in turns within one run.

python -m benchmarks.decks DECK.pptx [--rounds 5]
"""

import argparse
import io
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import django
import pypdfium2

PDF = 'pdf:impress_pdf_Export:{"UseLosslessCompression":{"type":"boolean","value":"true"}}'


def plain_conversion(deck: Path) -> None:
    """With a new profile and pictures 1280 pixels wide, as in the import."""
    with tempfile.TemporaryDirectory() as folder:
        profile = f"-env:UserInstallation={Path(folder, 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", PDF, str(deck.resolve())]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        for page in pypdfium2.PdfDocument(Path(folder, f"{deck.stem}.pdf")):
            page.render(scale=1280 / page.get_width()).to_pil().save(io.BytesIO(), "PNG")


def timed(job: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and of processor time including the renderer's."""
    clock, processor = time.perf_counter(), sum(os.times()[:4])
    job()
    return time.perf_counter() - clock, sum(os.times()[:4]) - processor


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("deck", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")
    django.setup()
    from itembank.banks.ids import DEFAULT_PATTERN, IdPattern
    from itembank.imports.decks import read_deck

    deck, ids = arguments.deck, IdPattern(DEFAULT_PATTERN)
    jobs = {
        "LibreOffice to PDF to PNG": lambda: plain_conversion(deck),
        "Reading with pictures": lambda: read_deck(deck.name, deck.read_bytes(), ids),
        "Reading for a preview": lambda: read_deck(
            deck.name, deck.read_bytes(), ids, pictures=False
        ),
    }
    rounds = [[timed(job) for job in jobs.values()] for _ in range(arguments.rounds)]
    print("| Job | Seconds | Ratio | Processor seconds |\n|---|---|---|---|")
    for index, name in enumerate(jobs):
        clock, processor = (statistics.median(r[index][n] for r in rounds) for n in (0, 1))
        ratio = statistics.median(r[index][0] / r[0][0] for r in rounds)
        print(f"| {name} | {clock:.1f} | {ratio:.2f} | {processor:.1f} |")


if __name__ == "__main__":
    main()
