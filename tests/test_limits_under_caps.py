"""The limits at their real size, in processes with a cap on memory and processor time."""

import gzip
import resource
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.installation import Installation

pytestmark = pytest.mark.slow
MEGABYTE = bytes(2**20)


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (4 * 2**30,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


def large_upload(path):
    with path.open("wb") as file:
        file.truncate(512 * 2**20 + 1)


def large_when_gunzipped(path):
    path.write_bytes(gzip.compress(MEGABYTE) * 1025)


def large_when_unzipped(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("ppt/presentation.xml", "w") as member,
    ):
        member.writelines([MEGABYTE] * 1025)


def many_entries(path):
    with zipfile.ZipFile(path, "w") as archive:
        for number in range(20_001):
            archive.writestr(f"{number}.xml", "")


def many_columns(path):
    path.write_text("id,key" + ",x" * 19_999 + "\n1,A\n")


def many_rows(path):
    path.write_text("source_id,title\n" + "".join(f"Q{n},A\n" for n in range(500_001)))


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("capped"))
    installation.json("create-bank", "main")
    return installation


@pytest.mark.parametrize(
    ("name", "write", "limit"),
    [
        ("a.csv", large_upload, "512 MB"),
        ("a.csv.gz", large_when_gunzipped, "1024 MB"),
        ("a.pptx", large_when_unzipped, "1024 MB"),
        ("a.zip", many_entries, "20000 files"),
        ("a.csv", many_columns, "20,000"),
        ("a.csv", many_rows, "500,000"),
    ],
)
def test_a_file_just_past_a_limit_is_refused_by_name(capped, name, write, limit):
    write(capped.folder / name)
    done = capped.call("import-items", "main", name, preexec_fn=cap)
    assert done.returncode in (1, 2)
    assert limit in done.stderr
    assert "Traceback" not in done.stderr


def test_both_sides_of_the_other_limits_hold_under_the_caps():
    tests = ["tests/test_limits.py", "tests/imports/test_archives.py", "tests/api/test_guards.py"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *tests],
        cwd=Path(__file__).parents[1],
        env=Installation(".").environment | {"ITEMBANK_TEST_DATABASE_URL": ""},
        preexec_fn=cap,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout
