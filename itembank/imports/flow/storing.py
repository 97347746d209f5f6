from typing import Any


def storable(value: Any) -> Any:
    """A preview quotes the file, and PostgreSQL refuses a null character in JSON."""
    if isinstance(value, str):
        return value.replace("\0", "")
    if isinstance(value, dict):
        return {storable(key): storable(inner) for key, inner in value.items()}
    return list(map(storable, value)) if isinstance(value, list | tuple) else value
