from typing import Any

from rest_framework import serializers


class OptionalText(serializers.CharField):
    """Null in place of an empty text."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_null=True, read_only=True, **options)

    def to_representation(self, value: str) -> str | None:  # type: ignore[override]
        return value or None


def texts(help_text: str | None = None) -> serializers.ListField:
    """An optional list of them."""
    return serializers.ListField(child=serializers.CharField(), required=False, help_text=help_text)
