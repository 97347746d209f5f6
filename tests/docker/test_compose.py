"""No engine is needed: the file is checked against Compose's schema, and its commands run here."""

import json
import re
import secrets
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests import services
from tests.installation import Installation, api_client, finished
from tests.samples import IDS, item_table

COMPOSE = Path(__file__).parents[2] / "docker" / "compose.yaml"
PROGRAMS = Path(sys.executable).parent
pytestmark = pytest.mark.services


@pytest.fixture
def described():
    import yaml

    return yaml.safe_load(COMPOSE.read_text())["services"]


def test_the_compose_file_follows_the_specification():
    command = [PROGRAMS / "check-jsonschema", "--builtin-schema", "vendor.compose-spec", COMPOSE]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_no_secret_has_a_default_and_only_the_web_port_is_open(described):
    assert set(re.findall(r"\$\{\w+(..)", json.dumps(described))) == {":?"}
    assert [p for s in described.values() for p in s.get("ports", ())] == ["127.0.0.1:8000:8000"]
    assert [name for name, s in described.items() if "healthcheck" not in s] == ["migrate"]


@pytest.fixture
def bucket():
    """The settings for an S3 server of the test's own."""
    import boto3
    from moto.server import ThreadedMotoServer

    port = services.free_port()
    (server := ThreadedMotoServer("127.0.0.1", port, verbose=False)).start()
    given = {"BUCKET": "bank", "REGION": "us-east-1", "ACCESS_KEY": "test", "SECRET_KEY": "test"}
    given["ENDPOINT_URL"] = f"http://127.0.0.1:{port}"
    boto3.client(
        "s3",
        endpoint_url=given["ENDPOINT_URL"],
        region_name=given["REGION"],
        aws_access_key_id="test",
        aws_secret_access_key="test",
    ).create_bucket(Bucket="bank")
    yield {f"S3_{name}": value for name, value in given.items()}
    server.stop()


@pytest.fixture(autouse=True)
def nothing_but_loopback(monkeypatch):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"):
        monkeypatch.setenv(name, "/dev/null")
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def test_its_commands_and_health_checks_work_with_files_on_s3(described, bucket, tmp_path):
    port = str(services.free_port())

    def here(words):
        local = {"8000": port, "0.0.0.0": "127.0.0.1", "$$": "$"}
        return [re.sub(r"8000|0\.0\.0\.0|\$\$", lambda m: local[m[0]], word) for word in words]

    def is_healthy(name):
        form, *words = here(described[name]["healthcheck"]["test"])
        environment = site.environment | {"PATH": f"{PROGRAMS}:{site.environment['PATH']}"}
        return not subprocess.call(words, shell=form == "CMD-SHELL", env=environment)

    with services.postgres() as database, services.redis() as broker, ExitStack() as running:
        given = {"SITE": "bank.example.org", "ITEMBANK_SECRET_KEY": secrets.token_hex(32)}
        settings = {
            name.removeprefix("ITEMBANK_"): re.sub(
                r"\$\{(\w+):[^}]*\}", lambda m: given.get(m[1], ""), value
            )
            for name, value in described["web"]["environment"].items()
        }
        settings |= {"DATABASE_URL": database, "BROKER_URL": broker, "JOB_SILENCE_SECONDS": 9}
        site = Installation(tmp_path, **settings, **bucket)
        assert site.call(*described["migrate"]["command"]).returncode == 0
        site.json("restore", Path(__file__).parents[1] / "backups/stored/0.1.0.zip")
        processes = {
            name: running.enter_context(site.running(*here(described[name]["command"])))
            for name in ("web", "imports", "analyses", "beat")
        }
        checked = site.call("check", "--deploy", "--fail-level", "WARNING")
        assert checked.returncode == 0, checked.stderr
        site.json("create-bank", "main")
        with api_client(processes["web"], site.administrator_token(), "main") as api:
            job = api.post("item-imports/", files={"files": ("items.csv", item_table())}).json()
            assert finished(api, job["id"])["result"]["created"] == len(IDS)
            job = api.post("maintenance/").json()
            assert finished(api, job["id"])["state"] == "done"
        for name in processes:
            services.wait_until(lambda name=name: is_healthy(name))
        site.json("erase-persons", "demo", "--batch", "typed")
        assert site.json("backup", "backup.zip")["files"] == site.json("verify")["files"] > 0
    assert not (site.home / "files").exists()


def test_a_bucket_that_refuses_is_named_without_a_traceback(bucket, tmp_path):
    site = Installation(tmp_path, **bucket | {"S3_BUCKET": "missing"})
    done = site.call("verify")
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "bucket that holds the files" in done.stderr and "NoSuchBucket" in done.stderr
