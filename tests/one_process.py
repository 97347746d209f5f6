"""Several commands in one real process, since starting one costs more than most of them."""

import json

from tests.installation import PASSWORD

SCRIPT = """
from django.core.management import call_command
for name, *arguments in map(str.split, {lines!r}):
    call_command(name.replace("-", "_"), *arguments, "--json")
"""


def run_all(installation, *lines):
    """The JSON of each. A command that asks for a password gets the tests' own."""
    done = installation.call("shell", "-v", 0, "-c", SCRIPT.format(lines=lines), input=PASSWORD)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]
