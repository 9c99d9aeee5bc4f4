"""Ends a login that nobody has used for a while.

Pages ask the server for news by themselves, so a request proves nothing. They say in `Suture-Idle`
how many seconds ago a key or the mouse was last touched.
"""

import re
import time
from collections.abc import Callable

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.http import HttpRequest, HttpResponse

ACTIVE_AT = "active_at"
_NOTED_EVERY = 20  # seconds, so that few requests write


def end_idle_logins(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def handle(request: HttpRequest) -> HttpResponse:
        if settings.SUTURE_IDLE_MINUTES and SESSION_KEY in request.session:
            now, last = time.time(), request.session.get(ACTIVE_AT, 0)
            said = request.headers.get("Suture-Idle", "")
            touched = now - (int(said) if re.fullmatch("[0-9]{1,9}", said) else 0)
            clock_was_set_back = last - now > _NOTED_EVERY
            if now - last > 60 * settings.SUTURE_IDLE_MINUTES:
                request.session.flush()
            elif touched - last > _NOTED_EVERY or clock_was_set_back:
                request.session[ACTIVE_AT] = touched
        return get_response(request)

    return handle
