from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from itembank.errors import Forbidden, NotFound, Refusal

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
Handler = Callable[[HttpRequest], HttpResponse]


def keep_secret(get_response: Handler) -> Handler:
    """No cache keeps an item, and no page runs or loads anything that is not ours."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        add_never_cache_headers(response)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


class RefusalMiddleware(MiddlewareMixin):
    """A refused button press returns to its page with the reason. Forms show theirs in place."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Refusal):
            return None
        back = request.headers.get("Referer", "")
        ours = url_has_allowed_host_and_scheme(back, {request.get_host()})
        if request.method == "POST" and ours and not isinstance(error, Forbidden | NotFound):
            messages.error(request, str(error))
            return redirect(back)
        context = {"message": error, "back": back if ours else ""}
        return render(request, "refused.html", context, status=error.status)
