"""The data folder of an installation."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


def locate() -> Path:
    home = Path(os.environ.get("ITEMBANK_HOME") or user_data_path("itembank")).expanduser()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home.resolve()


def secret_key(home: Path) -> str:
    """The installation's own key, made on first use."""
    path = home / "secret-key"
    with FileLock(home / "secret-key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


def database(home: Path) -> Path:
    """Only its owner can read it, also in a folder that was there before and is open to others."""
    if not (path := home / "db.sqlite3").exists():
        path.touch(mode=0o600)
    return path
