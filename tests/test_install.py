"""The package, installed away from the checkout."""

import re
import subprocess
import sys
import venv
from pathlib import Path

import httpx
import pytest

from tests.installation import Installation, api_client, finished

ROOT = Path(__file__).parents[1]


def built_wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True)
    return str(next(folder.glob("*.whl")))


def git_url(_folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.install
@pytest.mark.parametrize("source", [built_wheel, git_url])
def test_the_installed_demo_serves_styled_pages_and_runs_a_job(tmp_path, source):
    venv.create(tmp_path / "venv", with_pip=True)
    programs = tmp_path / "venv/bin"
    subprocess.run(
        [programs / "pip", "install", "-q", "--no-compile", source(tmp_path)], check=True
    )
    installation = Installation(tmp_path, programs / "itembank")
    with installation.serving("--demo") as server:
        with httpx.Client(base_url=server.url, follow_redirects=True, trust_env=False) as browser:
            overview = browser.get(server.wait_for(r"demo bank: (\S+)")).text
            assert "Needs attention" in overview
            files = [browser.get(path) for path in re.findall(r'"(/static/[^"]+)"', overview)]
            assert {file.status_code for file in files} == {200}
            assert any(file.headers["content-type"].startswith("text/css") for file in files)
        token = installation.json("create-token", "demo")["token"]
        with api_client(server, token, "demo") as api:
            assert finished(api, api.post("drift/M/").json()["id"])["result"]["drifted"] == 2
