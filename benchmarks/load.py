"""Response times while fifty clients work without a pause and calibrations run.

`python -m benchmarks.load` needs PostgreSQL and Redis installed; it starts its own.
"""

import tempfile

import numpy as np
from tabulate import tabulate

from tests.load import crowd


def main() -> None:
    rows = []
    for mode in ("embedded", "production"):
        with tempfile.TemporaryDirectory() as folder, crowd(folder, mode == "production") as people:
            people.run()
        for kind, seconds in people.seconds.items():
            rows.append([mode, kind, len(seconds), *np.percentile(seconds, [50, 95, 100])])
    print(tabulate(rows, ["mode", "request", "n", "median s", "95% s", "most s"], floatfmt=".2f"))


if __name__ == "__main__":
    main()
