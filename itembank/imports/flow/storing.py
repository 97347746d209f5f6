from typing import Any

import msgspec


def storable(value: Any) -> Any:
    """A preview quotes the file, and PostgreSQL refuses a null character in JSON."""
    has_nulls = rb"\u0000" in msgspec.json.encode(value, enc_hook=str)
    return _without_nulls(value) if has_nulls else value


def _without_nulls(value: Any) -> Any:
    if isinstance(value, str):
        return value.replace("\0", "")
    if isinstance(value, dict):
        return {_without_nulls(key): _without_nulls(inner) for key, inner in value.items()}
    return list(map(_without_nulls, value)) if isinstance(value, list | tuple) else value
