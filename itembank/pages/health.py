"""For load balancers and container engines. Open to anyone, so they say nothing but yes or no."""

import logging
from collections.abc import Callable

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.files.storage import default_storage
from django.http import HttpRequest, JsonResponse
from django.urls import path
from django.views.decorators.http import require_safe

from itembank.banks.models import Bank

logger = logging.getLogger(__name__)


@login_not_required
@require_safe
def live(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"server": True})


@login_not_required
@require_safe
def ready(request: HttpRequest) -> JsonResponse:
    checks = {"database": Bank.objects.exists, "files": lambda: default_storage.exists("health")}
    if not settings.EMBEDDED:
        checks["broker"] = _ping_broker
    found = {name: _works(name, check) for name, check in checks.items()}
    return JsonResponse(found, status=200 if all(found.values()) else 503)


def _ping_broker() -> bool:
    from redis import Redis

    with Redis.from_url(settings.CELERY_BROKER_URL, socket_timeout=2) as broker:
        return bool(broker.ping())


def _works(name: str, check: Callable[[], object]) -> bool:
    try:
        check()
    except Exception as error:
        logger.warning("The %s cannot be reached: %s", name, type(error).__name__)
        return False
    return True


urlpatterns = [path("health/live/", live), path("health/ready/", ready)]
