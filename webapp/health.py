"""`/health` and `/ready`, for a load balancer, which has no login and may use any host name."""

from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, JsonResponse

from annotator.database.faults import storage_fault, why_unwritable
from webapp.middleware import Handler


def answer_probes(get_response: Handler) -> Handler:
    def handle(request: HttpRequest) -> HttpResponse:
        probe = request.path.rstrip("/")
        if probe not in ("/health", "/ready"):
            return get_response(request)
        # People can work on without the broker and the workers, so those don't count.
        if probe == "/ready" and (fault := _database_fault()):
            return JsonResponse({"status": fault}, status=503)
        return JsonResponse({"status": "ok"})

    return handle


def _database_fault() -> str | None:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
        return why_unwritable()
    except Error as error:
        return storage_fault(error) or "The database does not answer."
