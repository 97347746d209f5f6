"""The data folder and database under test, and copies of them that are thrown away."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Installation:
    home: Path
    server: str = ""  # a PostgreSQL URL; without one, the database is SQLite in `home`

    @property
    def environment(self) -> dict[str, str]:
        url = self.server and f"{self.server.rpartition('/')[0]}/live"
        return {"ITEMBANK_HOME": str(self.home), "ITEMBANK_DATABASE_URL": url}

    def clear(self) -> None:
        shutil.rmtree(self.home, ignore_errors=True)
        self.home.mkdir()
        self._sql("DROP DATABASE IF EXISTS live WITH (FORCE)", "CREATE DATABASE live")

    def disconnect(self) -> None:
        """The query of a step that was stopped would run on."""
        self._sql(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = 'live'"
        )

    @contextmanager
    def scratch(self, empty: bool = False) -> Iterator[None]:
        """What the block changes is undone."""
        kept = self.home.rename(self.home.with_name("kept"))
        self._sql("ALTER DATABASE live RENAME TO kept")
        if empty:
            self.clear()
        else:
            shutil.copytree(kept, self.home, copy_function=_copy)
            self._sql("CREATE DATABASE live TEMPLATE kept STRATEGY FILE_COPY")
        try:
            yield
        finally:
            shutil.rmtree(self.home)
            kept.rename(self.home)
            self._sql("DROP DATABASE live WITH (FORCE)", "ALTER DATABASE kept RENAME TO live")

    def _sql(self, *statements: str) -> None:
        if self.server:
            import psycopg

            with psycopg.connect(self.server, autocommit=True) as connection:
                for statement in statements:
                    connection.execute(statement)


def _copy(source: str, target: str) -> None:
    """Stored files never change in place, so a link will do."""
    if "sqlite3" in Path(source).name:
        shutil.copy(source, target)
        with Path(target).open("rb") as file:
            os.fsync(file)  # or the first commit that is timed would wait for the whole copy
    else:
        os.link(source, target)
