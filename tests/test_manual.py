"""The manual's commands are run as they stand in the Markdown."""

import io
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from django.core.management import call_command

from tests.installation import Installation
from tests.tutorial import FILES, ROOT, candidates


def steps_of(page):
    """Each block of commands, with the lines that the page says it prints."""
    block = r"```sh\n(.*?)```(?:\s*```text\n(.*?)```)?"
    return re.findall(block, (ROOT / page).read_text(), re.DOTALL)


SET_UP, *LOOP, BACKUP = steps_of("docs/tutorial.md")


def assert_printed(promised, output):
    """Columns may be of any width, and “…” stands for the rest of a figure or sentence."""
    assert promised, "Every step says what to look for."
    for line in promised.splitlines():
        pattern = " +".join(map(re.escape, line.split())).replace("…", ".*")
        assert re.search(rf"(?<!\S){pattern}(?!\S)", output), f"{line}\nis not in\n{output}"


def test_the_tutorials_loop_prints_what_it_says(db, storage, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FILES, tmp_path / "numeracy"))
    for script, promised in LOOP:
        output = io.StringIO()
        for line in script.splitlines():
            match shlex.split(line):
                case ["itembank", name, *arguments]:
                    call_command(name.replace("-", "_"), *arguments, stdout=output)
                case ["python", "candidates.py", *arguments]:
                    candidates(*arguments)
                case _:
                    pytest.fail(f"Only a shell can run: {line}")
        assert_printed(promised, output.getvalue())


@pytest.mark.install
def test_the_tutorial_and_the_readme_work_in_a_shell_in_a_fresh_clone(tmp_path):
    clone = tmp_path / "clone"
    subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
    shell = Installation(clone, "bash")
    shell.environment["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"

    steps = [SET_UP, *LOOP, BACKUP]
    done = shell.call("-ec", "echo END OF STEP\n".join(script for script, _ in steps))
    assert done.returncode == 0, done.stderr
    outputs = done.stdout.split("END OF STEP")
    for (_, promised), output in zip(steps[1:], outputs[1:], strict=True):
        assert_printed(promised, output)

    [(script, _)] = steps_of("README.md")
    run, test = script.splitlines()
    shell.environment |= {"ARGS": "--port 0", "MAKEFLAGS": ""}
    shell.environment.pop("MARKERS", None)  # of the make that runs this test
    with shell.running("-c", run) as server:
        link = server.wait_for(r"demo bank: (\S+)")
        assert "Needs attention" in httpx.get(link, follow_redirects=True, trust_env=False).text
    shell.environment["ARGS"] = "tests/test_text.py"
    assert " passed" in shell.call("-c", test, check=True).stdout


def test_the_manual_lists_every_command():
    listed = set(re.findall(r"`([a-z-]+)`", (ROOT / "docs/commands.md").read_text()))
    commands = {
        path.stem.replace("_", "-")
        for path in ROOT.glob("[ie]*/**/commands/[a-z]*.py")
        if "management" in path.parts
    }
    assert len(commands) > 20
    assert commands - listed == set()
