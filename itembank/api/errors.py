from typing import Any

from django.core.exceptions import RequestDataTooBig
from rest_framework.response import Response
from rest_framework.views import exception_handler

from itembank.api.guards import too_large
from itembank.failures import as_refusal


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if refusal := too_large() if isinstance(error, RequestDataTooBig) else as_refusal(error):
        return Response({"detail": str(refusal), **refusal.details}, status=refusal.status)
    return exception_handler(error, context)
