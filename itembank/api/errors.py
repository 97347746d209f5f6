from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.db import DataError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from itembank.api.guards import too_large
from itembank.errors import Refusal, unstorable


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, RequestDataTooBig):
        error = too_large()
    if isinstance(error, DataError):
        error = unstorable()
    if isinstance(error, Refusal):
        return Response({"detail": str(error), **error.details}, status=error.status)
    return exception_handler(error, context)
