from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from itembank.errors import Forbidden, NotFound, Refusal
from itembank.failures import as_refusal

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

    def process_view(self, request: HttpRequest, *view: object) -> HttpResponse | None:
        """PostgreSQL can neither store a NUL character nor look for one."""
        api = request.path_info.startswith("/api/")  # reads a body only after its permission check
        fields = [*request.GET.lists(), *(() if api else request.POST.lists())]
        if "\0" not in request.path + "".join(name + "".join(texts) for name, texts in fields):
            return None
        message = _("The address or a field holds a NUL character.")
        if api:
            return JsonResponse({"detail": message}, status=400)
        return self.process_exception(request, Refusal(message))

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not (refusal := as_refusal(error)):
            return None
        back = request.headers.get("Referer", "")
        ours = url_has_allowed_host_and_scheme(back, {request.get_host()})
        if request.method == "POST" and ours and not isinstance(refusal, Forbidden | NotFound):
            messages.error(request, str(refusal))
            return redirect(back)
        context = {"message": refusal, "back": back if ours else ""}
        if visit := getattr(request, "visit", None):
            context |= visit.frame()
        return render(request, "refused.html", context, status=refusal.status)
