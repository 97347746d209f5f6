from typing import Any

from rest_framework.response import Response
from rest_framework.views import exception_handler

from itembank.errors import Refusal


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refusal):
        return Response({"detail": str(error), **error.details}, status=error.status)
    return exception_handler(error, context)
