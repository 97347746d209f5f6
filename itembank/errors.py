"""The ways an operation says no. Pages, the API, commands and jobs all show these as they are."""

from typing import Any


class Refusal(Exception):
    """Nothing was changed. The message names the place, the cause and, if it can, the remedy."""

    status = 400

    def __init__(self, message: str, /, **details: Any) -> None:
        super().__init__(message)
        self.details = details


class Forbidden(Refusal):
    status = 403


class NotFound(Refusal):
    status = 404


class Conflict(Refusal):
    """Someone else changed the thing first."""

    status = 409


class DiskFull(Refusal):
    status = 507


class TooLarge(Refusal):
    status = 413


class Unavailable(Refusal):
    """The database or the storage, for now."""

    status = 503


def some(names: list[str], limit: int = 8, between: str = ", ") -> str:
    """A list short enough for a message."""
    rest = len(names) - limit
    return between.join(names[:limit]) + (f"{between}… (+{rest})" if rest > 0 else "")
