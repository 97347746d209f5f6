"""What every command pays for before it does its own work."""

import subprocess
import sys

SCRIPT = """
import sys
from django.urls import get_resolver
from itembank.cli import main

for line in sys.stdin:
    sys.argv = ["itembank", *line.split()]
    main()
    get_resolver().url_patterns
    if loaded := {"numpy", "scipy", "polars", "matplotlib"} & sys.modules.keys():
        sys.exit(f"itembank {line.strip()} loads {loaded}")
"""
OF_A_BANK = ("items", "tasks", "runs", "pools", "simulations", "rights", "configure")
LISTING = ["", "help", "help calibrate", "version", "create-bank main", "banks", "users", "verify"]
LISTING += [f"{name} main" for name in OF_A_BANK]
LISTING += ["coverage main --domain M"]


def test_no_command_that_only_lists_loads_a_numerical_library(installation):
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT],
        input="\n".join(LISTING),
        env=installation.environment,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "Mathematics" in done.stdout
