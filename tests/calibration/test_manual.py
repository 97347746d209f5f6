import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_example_prints_what_the_manual_says_without_importing_django():
    page = (ROOT / "docs/library.md").read_text(encoding="utf-8")
    code, printed = re.findall(r"```(?:python|text)\n(.*?)```", page, re.DOTALL)
    code += "import sys; assert 'django' not in sys.modules"
    command = [sys.executable, "-X", "utf8", "-c", code]
    assert subprocess.check_output(command, cwd=ROOT, encoding="utf-8") == printed
