"""Whether the database, the broker and the workers answer. Anyone may ask, so it says no more than that."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from jobs.queue import workers_alive

SECONDS_TO_ANSWER = 2

# A server that hangs holds up its one thread here, and none of those that serve pages.
_database_thread, _broker_thread = ThreadPoolExecutor(1), ThreadPoolExecutor(1)


@login_not_required
@never_cache
@require_safe
def health(request: HttpRequest) -> JsonResponse:
    states = _states()
    return JsonResponse(states, status=503 if "down" in states.values() else 200)


def middleware(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Answers first: a session would need the database, and a monitor may ask by any name, without HTTPS."""
    return lambda request: health(request) if request.path == "/health/" else get_response(request)


def _states() -> dict[str, str]:
    states = {"database": "down", "broker": "down", "workers": "unknown"}
    probes = [_database_thread.submit(_ask_database), _broker_thread.submit(_broker_probe())]
    answered, silent = wait(probes, SECONDS_TO_ANSWER)
    for probe in silent:
        probe.cancel()
    for probe in answered:
        if not probe.exception():
            states |= probe.result()
    return states


def _ask_database() -> dict[str, str]:
    try:
        return {"database": "up", "workers": "up" if workers_alive() else "down"}
    finally:
        connection.close()


def _broker_probe() -> Callable[[], dict[str, str]]:
    if not settings.REDIS_URL:
        return lambda: {"broker": "unused"}
    from redis import Redis  # Slow to import, so not within the time limit.

    def ask() -> dict[str, str]:
        limits = {"socket_connect_timeout": SECONDS_TO_ANSWER, "socket_timeout": SECONDS_TO_ANSWER}
        with Redis.from_url(settings.REDIS_URL, retry=None, **limits) as client:
            client.ping()
        return {"broker": "up"}

    return ask
