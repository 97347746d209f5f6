from typing import Any

from rest_framework.negotiation import DefaultContentNegotiation


class AcceptAnything(DefaultContentNegotiation):
    """DRF would refuse downloads, and take the item filter `format` for its own."""

    def select_renderer(self, request: Any, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type
