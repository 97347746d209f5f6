"""What every command pays for before it does its own work."""

import subprocess
import sys
from pathlib import Path

import pytest

from itembank import home
from tests.installation import Installation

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
LISTING = ["", "help", "help dif", "version", "banks", "users", "verify"]
LISTING += [f"{name} demo" for name in (*OF_A_BANK, "framework")]
LISTING += ["coverage demo --domain M", "scale demo --domain M"]


def test_no_command_that_only_lists_loads_a_numerical_library(installation):
    restored = installation.call("restore", str(Path(__file__).parent / "backups/stored/0.1.0.zip"))
    assert restored.returncode == 0
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT],
        input="\n".join(LISTING),
        cwd=installation.folder,
        env=installation.environment,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "Mathematics" in done.stdout


@pytest.mark.parametrize(
    ("name", "settings", "said"),
    [
        ("creat-bank", {}, "Did you mean create-bank?"),
        ("banks", {"DATABASE_URL": "bank.db"}, "ITEMBANK_DATABASE_URL must look like"),
    ],
)
def test_a_wrong_start_gets_a_plain_message(tmp_path, name, settings, said):
    done = Installation(tmp_path, **settings).call(name)
    assert done.returncode == 1 and said in done.stderr and "Traceback" not in done.stderr


def test_only_its_owner_can_read_the_database_in_an_open_folder(tmp_path):
    tmp_path.chmod(0o755)
    assert home.database(tmp_path).stat().st_mode & 0o077 == 0
