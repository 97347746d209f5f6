"""What every request to the API passes before a view sees it."""

import math
import re
from io import BytesIO
from typing import Any

from django.conf import settings
from django.core.cache import caches
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from rest_framework import parsers, permissions, throttling
from rest_framework.request import Request

from itembank.accounts.models import ApiToken
from itembank.errors import Refusal, TooLarge

MAX_DEPTH = 50
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class WithinScope(permissions.IsAuthenticated):
    message = gettext_lazy("This token is read-only.")

    def has_permission(self, request: Request, view: Any) -> bool:
        read_only = isinstance(request.auth, ApiToken) and request.auth.read_only
        reads = request.method in permissions.SAFE_METHODS
        return super().has_permission(request, view) and (reads or not read_only)


class Rate(throttling.UserRateThrottle):
    """Counted in memory, so that reading never waits for the database's write lock."""

    cache = caches["requests"]

    def get_rate(self) -> str:
        return f"{settings.API_RATE}/minute"


class JsonParser(parsers.JSONParser):
    """Lets through only what both databases can store."""

    def parse(self, stream: Any, media_type: Any = None, parser_context: Any = None) -> Any:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if len(body := stream.read(limit + 1)) > limit:
            raise too_large()
        try:
            data = super().parse(BytesIO(body), media_type, parser_context)
        except RecursionError as error:
            raise _too_deep() from error
        _check(data, ())
        return data


def too_large() -> TooLarge:
    message = _("Apart from its files, a request holds at most {limit} MB.")
    return TooLarge(message.format(limit=settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20))


def _check(value: Any, place: tuple[Any, ...]) -> None:
    if isinstance(value, dict | list):
        if len(place) >= MAX_DEPTH:
            raise _too_deep()
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            _check(key, place)
            _check(inner, (*place, key))
    elif isinstance(value, str) and _UNSTORABLE.search(value):
        raise _refusal(place, _("The text holds a NUL character or half of a surrogate pair."))
    elif (isinstance(value, int) and abs(value) >= 2**63) or value in (math.inf, -math.inf):
        raise _refusal(place, _("The number is too large."))


def _refusal(place: tuple[Any, ...], cause: str) -> Refusal:
    return Refusal(f"{'.'.join(map(str, place)) or 'JSON'}: {cause}")


def _too_deep() -> Refusal:
    return Refusal(_("The JSON is nested more than {limit} deep.").format(limit=MAX_DEPTH))
