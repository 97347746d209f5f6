import os
import shutil
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def installed():
    """The folder that .ci/consumers fills."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "itembank-consumers")
    if not (folder / "r.stamp").exists():
        pytest.fail("Run .ci/consumers first.")
    return folder


@pytest.fixture
def local_page():
    """A page in Chromium that can reach only this machine.

    Ask for it last: while Playwright's event loop runs, Django allows no query.
    """
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        page.route(lambda url: not url.startswith("http://127.0.0.1:"), lambda route: route.abort())
        yield page
        browser.close()
