import io

import pytest
from django.test import Client

from itembank.accounts.actors import OPERATOR
from itembank.accounts.tokens import create_token
from itembank.accounts.users import create_user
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


def test_a_downloaded_backup_holds_what_the_commands_does(root, batch, client, command, tmp_path):
    program = with_token(root)
    confirm(client, root)
    command("backup", tmp_path / "b.zip")
    for answer in (client.post("/backup/"), program.post("/api/backups/")):
        assert contents(io.BytesIO(answer.getvalue())) == contents(tmp_path / "b.zip")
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


def test_a_backup_that_lacks_a_file_says_so(root, batch, storage, client):
    (storage / batch.file).unlink()
    confirm(client, root)
    assert client.post("/backup/").filename.endswith("-incomplete.zip")
    assert "missing or altered" in client.get("/backup/").text
