"""A later version, played by settings that give the jobs' app one more migration."""

import shutil
from pathlib import Path

import pytest

import itembank.jobs.migrations
from tests.backups.contents import contents
from tests.installation import Installation
from tests.one_process import run_all
from tests.samples import item_table

MIGRATION = """
from django.db import migrations

def retitle(apps, editor):
    apps.get_model("jobs", "Job").objects.update(title="migrated")

class Migration(migrations.Migration):
    dependencies = [("jobs", "{last}")]
    operations = [migrations.RunPython(retitle)]
"""


@pytest.fixture(scope="module")
def older(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("older"))
    (installation.folder / "items.csv").write_text(item_table())
    run_all(installation, "create-bank main", "import-items main items.csv", "backup backup.zip")
    return installation


def make_later(installation):
    folder = installation.folder / "later_migrations"
    shutil.copytree(Path(itembank.jobs.migrations.__file__).parent, folder)
    last = max(path.stem for path in folder.glob("0*.py"))
    (folder / "9999_later.py").write_text(MIGRATION.format(last=last))
    (installation.folder / "later.py").write_text(
        "from itembank.settings import *\nMIGRATION_MODULES = {'jobs': 'later_migrations'}"
    )
    installation.environment |= {
        "DJANGO_SETTINGS_MODULE": "later",
        "PYTHONPATH": str(installation.folder),
    }


def titles(backup):
    return [job["title"] for job in contents(backup)["jobs.job"]]


def test_a_later_version_restores_a_backup_and_migrates_its_data(older, installation):
    make_later(installation)
    shutil.copy(older.folder / "backup.zip", installation.folder)
    before, *_, found = run_all(
        installation,
        "banks",
        "restore backup.zip",
        "backup again.zip",
        "items main --search Doubling",
    )
    assert before["banks"] == []  # migrated beyond the backup, and empty
    assert titles(installation.folder / "again.zip") == ["migrated"]
    assert len(found["items"]) == 10


def test_an_embedded_installation_backs_itself_up_before_it_migrates(older, tmp_path):
    later = Installation(tmp_path)
    shutil.copytree(older.home, later.home)
    make_later(later)
    assert len(later.json("items", "main")["items"]) == 10
    [backup] = later.home.glob("backups/before-upgrade-*.zip")
    assert titles(backup) == ["Import items from items.csv"]
    assert "later version" in Installation(tmp_path).call("items", "main").stderr
