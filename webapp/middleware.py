"""What every page gets: headers that keep it private, and the cause if the disk fails it."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from annotator.database.faults import storage_fault

Handler = Callable[[HttpRequest], HttpResponse]
_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


def keep_private(get_response: Handler) -> Handler:
    """Keep clinical text out of other sites, and out of the browser's disk cache."""

    def handle(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Content-Security-Policy"] = _POLICY
        response["Cache-Control"] = "no-store"
        return response

    return handle


class NameStorageFaults(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        cause = storage_fault(error)
        return render(request, "503.html", {"cause": cause}, status=503) if cause else None
