"""Whatever goes wrong in the API answers JSON, with the cause in `detail`."""

from collections.abc import Iterator
from typing import Any

from django.core.exceptions import RequestDataTooBig
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.serializers import as_serializer_error
from rest_framework.settings import api_settings
from rest_framework.views import exception_handler

from itembank.api.guards import too_large
from itembank.errors import some
from itembank.failures import as_refusal


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if refusal := too_large() if isinstance(error, RequestDataTooBig) else as_refusal(error):
        return Response({"detail": str(refusal), **refusal.details}, status=refusal.status)
    if isinstance(error, ValidationError):
        by_field = as_serializer_error(error)
        detail = some(list(_causes(by_field, ())), between=" ")
        return Response({**by_field, "detail": detail}, status=400)
    return exception_handler(error, context)


def _causes(errors: Any, place: tuple[str, ...]) -> Iterator[str]:
    if isinstance(errors, dict):
        for name, inner in errors.items():
            whole = name == api_settings.NON_FIELD_ERRORS_KEY
            yield from _causes(inner, place if whole else (*place, str(name)))
    elif isinstance(errors, list):
        for index, inner in enumerate(errors):
            yield from _causes(inner, place if isinstance(inner, str) else (*place, str(index)))
    else:
        yield f"{'.'.join(place)}: {errors}" if place else str(errors)
