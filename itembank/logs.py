"""A log says what failed and where. It never quotes an item, a person or a secret link."""

import logging
import traceback
from typing import Any


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record = logging.makeLogRecord(vars(record) | {"exc_text": None})
        if record.name in ("django.request", "django.security.csrf"):
            match = getattr(getattr(record, "request", None), "resolver_match", None)
            status = getattr(record, "status_code", "")
            record.msg, record.args = "Status %s at /%s", (status, match.route if match else "…")
        elif record.name == "celery.app.trace" and isinstance(record.args, dict):
            record.msg = "Task %(name)s failed" if record.exc_info else "Task %(name)s"
        return super().format(record)

    def formatException(self, ei: Any) -> str:
        """An exception's message can hold the value that caused it, so only its type is given."""
        error, chain = ei[1], []
        while error and error not in chain:
            chain.append(error)
            error = error.__cause__ or error.__context__
        return "\n".join(
            "".join(traceback.format_tb(error.__traceback__)) + _name(error)
            for error in reversed(chain)
        )


def _name(error: BaseException) -> str:
    name = f"{type(error).__module__}.{type(error).__qualname__}"
    # These speak of the disk, the network or the database server, and not of the data.
    if isinstance(error, OSError) and error.strerror:
        return f"{name}: {error.strerror}"
    return f"{name}: {error}" if type(error).__name__ == "OperationalError" else name
