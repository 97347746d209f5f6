from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import include, path
from django.utils.translation import gettext as _
from django.views import defaults

urlpatterns = [
    path("api/", include("itembank.api.urls")),
    path("", include("itembank.pages.urls")),
    path("", include("exports.urls")),
]


def handler404(request: HttpRequest, exception: Any) -> HttpResponse:
    if request.path_info.startswith("/api/"):
        detail = _("There is no such route. The page /api/ lists them all.")
        return JsonResponse({"detail": detail}, status=404)
    return defaults.page_not_found(request, exception)


def handler500(request: HttpRequest) -> HttpResponse:
    if request.path_info.startswith("/api/"):
        detail = _("Something went wrong on the server. Its log has the details.")
        return JsonResponse({"detail": detail}, status=500)
    return defaults.server_error(request)
