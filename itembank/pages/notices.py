from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from itembank.banks.notices import notices_for
from itembank.pages.base import actor_of, paginate


def unread(request: HttpRequest) -> dict[str, Any]:
    """A context processor. The count is made only where a template asks for it."""
    return {"unread_notices": lambda: notices_for(actor_of(request)).filter(is_read=False).count()}


def notices(request: HttpRequest) -> HttpResponse:
    mine = notices_for(actor_of(request))
    page = paginate(request, mine.select_related("bank"))
    mine.filter(pk__in=[notice.pk for notice in page]).update(is_read=True)
    return render(request, "banks/notices.html", {"page": page})


urlpatterns = [path("notices/", notices, name="notices")]
