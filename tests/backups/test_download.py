import io
import re

import pytest
from django.test import Client

from itembank.accounts.actors import OPERATOR
from itembank.accounts.tokens import create_token
from itembank.accounts.users import create_user
from itembank.backups.backing_up import write_archive
from itembank.backups.leftovers import clear_leftovers
from tests.accounts.steps import confirm
from tests.backups.contents import contents
from tests.installation import PASSWORD


@pytest.fixture
def root(db):
    return create_user(OPERATOR, "root", PASSWORD, administrator=True)


def with_token(user, **limits):
    return Client(
        headers={"Authorization": f"Bearer {create_token(OPERATOR, user, 'a', **limits)}"}
    )


@pytest.fixture
def made(root, storage, client, run_jobs):
    """Has the page make a backup, and gives the address to download it from."""

    def make():
        confirm(client, root)
        page = client.post("/backup/").url
        assert client.post("/backup/").url == page  # a second press starts no second one
        run_jobs()
        return re.search(r'href="([^"]+)">Download the backup', client.get(page).text)[1]

    return make


def test_a_downloaded_backup_holds_what_the_commands_does(
    root, batch, made, client, command, tmp_path
):
    program, address = with_token(root), made()
    assert "No bank has been backed up yet" in client.get("/backup/").text
    command("backup", tmp_path / "b.zip")
    expected = contents(tmp_path / "b.zip")
    assert contents(io.BytesIO(program.post("/api/backups/").getvalue())) == expected
    found = contents(io.BytesIO(client.get(address).getvalue()))
    assert [job["state"] for job in found["jobs.job"]] == ["running"]  # the one that wrote it
    assert found | {"jobs.job": expected["jobs.job"]} == expected
    page = client.get("/backup/").text
    assert "by root" in page and "itembank restore FILE" in page


def test_an_unattended_session_gets_no_backup_and_no_token_for_one(root, client):
    client.force_login(root)
    for path, fields in (("/backup/", {}), ("/account/", {"name": "a", "days": 1, "writes": 1})):
        assert client.post(path, fields).url.startswith("/account/confirm/")
    assert client.post("/api/backups/").status_code == 401
    assert not root.tokens.exists()


def test_a_lesser_token_gets_no_backup(root, bank, member):
    admin = member("admin").user
    for client in (
        with_token(root, read_only=True),
        with_token(root, bank=bank),
        with_token(admin),
    ):
        assert client.post("/api/backups/").status_code == 403


def test_a_backup_that_lacks_a_file_says_so(batch, storage, made, client):
    (storage / batch.file).unlink()
    address = made()
    assert "are missing or altered" in client.get("/backup/").text
    assert client.get(address).filename.endswith("-incomplete.zip")
    assert "were missing or altered" in client.get("/backup/").text


def test_a_waiting_backup_needs_its_makers_password(root, made, client):
    address = made()
    client.logout(), client.force_login(root)
    assert client.get(address).url.startswith("/account/confirm/")
    client.logout(), confirm(client, create_user(OPERATOR, "other", PASSWORD, administrator=True))
    assert client.get(address).status_code == 404


def test_a_waiting_backup_is_no_fault_and_is_cleared_away(made, storage, client, command, settings):
    address = made()
    clear_leftovers()
    assert len(command("verify")["unsettled"]) == 1
    settings.LEFTOVER_SECONDS = -1
    clear_leftovers()
    assert not list(storage.glob("uploads/*"))
    assert client.get(address).status_code == 404
    assert "has been deleted" in client.get(address.removesuffix("archive/")).text


def test_the_progress_of_a_backup_rises_to_the_whole(batch):
    shares = []
    write_archive(io.BytesIO(), shares.append)
    assert shares == sorted(set(shares)) and shares[0] < 0.5 and shares[-1] == 1
