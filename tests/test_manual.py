import re
import shlex
from pathlib import Path

from tests.samples import item_table, wide_answers

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]


def test_the_loop_runs_as_the_manual_shows_it(installation):
    files = {"items.csv": item_table(), "pilot.csv": wide_answers(), "march.csv": wide_answers(3)}
    for name, text in files.items():
        (installation.folder / name).write_text(text)
    script = re.search(r"```sh\n(.*?)```", (ROOT / "docs/commands.md").read_text(), re.DOTALL)[1]
    for line in script.splitlines():
        done = installation.call(*shlex.split(line)[1:])
        assert (done.returncode, done.stderr) == (0, ""), line
        assert done.stdout
    assert len(list((installation.folder / "pool").glob("*.zip"))) == 1


def test_the_manual_lists_every_command():
    listed = set(re.findall(r"`([a-z-]+)`", (ROOT / "docs/commands.md").read_text()))
    commands = {
        path.stem.replace("_", "-")
        for path in ROOT.glob("[ie]*/**/commands/[a-z]*.py")
        if "management" in path.parts
    }
    assert len(commands) > 20
    assert commands - listed == set()


def test_the_manuals_links_lead_somewhere():
    links = [
        (page, target)
        for page in PAGES
        for target in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text())
    ]
    assert [
        (page.name, target) for page, target in links if not (page.parent / target).exists()
    ] == []
