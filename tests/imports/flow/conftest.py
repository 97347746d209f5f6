import pytest

from tests.imports.flow.visitor import Visitor


@pytest.fixture
def visitor(signed_in, run_jobs, django_capture_on_commit_callbacks, monkeypatch, tmp_path):
    """Makes someone who uses the import pages. Slides are drawn by the quick renderer."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("itembank.jobs.queue._send", lambda pk, kind: None)

    def make(role="maintainer"):
        return Visitor(
            signed_in(role), run_jobs, lambda: django_capture_on_commit_callbacks(execute=True)
        )

    return make
