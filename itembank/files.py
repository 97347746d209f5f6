"""Files in Django's storage, which a database rollback does not take back by itself."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.core.files import File
from django.core.files.storage import default_storage


@contextmanager
def all_or_none() -> Iterator[Callable[[str, File], str]]:
    """Yields a function that saves a file. If the block fails, what it saved is deleted."""
    saved: list[str] = []

    def save(name: str, file: File) -> str:
        saved.append(default_storage.save(name, file))
        return saved[-1]

    try:
        yield save
    except BaseException:
        for name in saved:
            default_storage.delete(name)
        raise


def read(name: str) -> bytes:
    with default_storage.open(name) as file:
        return file.read()
