"""What every API view shares: who may use it, its audit, paging, downloads and errors."""

import logging
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from typing import Any, NoReturn

from django.db import InterfaceError, OperationalError
from django.http import Http404, StreamingHttpResponse
from django.utils.http import content_disposition_header
from rest_framework import serializers
from rest_framework.exceptions import NotFound, PermissionDenied
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView, exception_handler

from annotator.accounts.models import Membership, Role, User
from annotator.accounts.sessions import DEACTIVATED, SHUT_OUT
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.corpus.models import Project
from annotator.database.faults import storage_fault
from annotator.database.snapshot import on_own_connection
from annotator.errors import ConflictError, UnavailableError, UserError

logger = logging.getLogger(__name__)
_LARGEST_ID = 2**53
# With its lone quote it is neither JSON nor CSV. A zip lacks its directory by then.
_BROKEN_OFF = b'"THIS FILE IS INCOMPLETE: the download broke off here.'
# In SQL, since nearly every request begins with it.
_WITH_ROLE = f"""
    SELECT project.*, member.role FROM {Project._meta.db_table} project
    JOIN {Membership._meta.db_table} member ON member.project_id = project.id
    WHERE project.id = %s AND member.user_id = %s"""
_STATUSES = {ConflictError: 409, UnavailableError: 503}
Shape = serializers.Serializer[Any]


class _AlwaysJson(DefaultContentNegotiation):
    """A client that asks for a download by its type must not be refused for it."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class UserView(APIView):
    content_negotiation_class = _AlwaysJson
    # What a successful request is in the audit log, in words that may name the route's ids. Never
    # its query, which may quote a document. None where a service says it better.
    logs_reading: tuple[Action, str] | None = None
    logs_writing: tuple[Action, str] | None = Action.CONFIGURED, ""

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if any(isinstance(x, int) and x > _LARGEST_ID for x in kwargs.values()):
            raise NotFound  # SQLite would fail on it
        # A page that outlived its login must not send its waiting edits in another's name.
        if request.headers.get("Suture-Owner", self.user.storage_key) != self.user.storage_key:
            raise PermissionDenied("Someone else has logged in since this page was opened.")

    def permission_denied(
        self, request: Request, message: Any = None, code: Any = None
    ) -> NoReturn:
        if request.session.get(SHUT_OUT):
            raise PermissionDenied(DEACTIVATED)
        super().permission_denied(request, message, code)

    @property
    def user(self) -> User:
        assert isinstance(self.request.user, User)
        return self.request.user

    def require_administrator(self) -> None:
        if not self.user.is_superuser:
            raise PermissionDenied("Only an administrator can do that.")

    @property
    def scope(self) -> Project | None:
        return None

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        logged = self.logs_reading if request.method in SAFE_METHODS else self.logs_writing
        if logged and response.status_code < 300 and request.method != "OPTIONS":
            action, words = logged
            record(action, self.user, self.scope, words.format(**kwargs))
        return super().finalize_response(request, response, *args, **kwargs)


class AdministratorView(UserView):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.require_administrator()


class ProjectView(UserView):
    """All that it reads hangs from `self.project`, which to anyone but a member doesn't exist."""

    project: Project
    role: Role
    readers, writers = Role.ANNOTATOR, Role.MANAGER  # the least roles

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        found = list(Project.objects.raw(_WITH_ROLE, [kwargs["project_id"], self.user.pk]))
        if not found:
            raise NotFound("There is no such project, or you are no longer in it.")
        self.project, self.role = found[0], Role(vars(found[0])["role"])
        self.require(self.readers if request.method in SAFE_METHODS else self.writers)

    @property
    def scope(self) -> Project:
        return self.project

    def require(self, least: Role) -> None:
        if not self.role.includes(least):
            who = "a manager" if least == Role.MANAGER else "a reviewer or a manager"
            raise PermissionDenied(f"Only {who} of this project can do that.")


class PageQuerySerializer(Shape):
    page = serializers.IntegerField(default=1, min_value=1, max_value=10**9)
    page_size = serializers.IntegerField(default=25, min_value=1, max_value=500)


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=_LARGEST_ID, **options)


def page_of(query: dict[str, Any]) -> slice:
    """Takes the paging out of a validated query."""
    page, size = query.pop("page"), query.pop("page_size")
    return slice((page - 1) * size, page * size)


def validated(shape: type[Shape], data: Any) -> Any:
    serializer = shape(data=data)
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


def download(content: Iterable[bytes], name: str, content_type: str) -> StreamingHttpResponse:
    """A fault before the first piece is an error's answer, and a later one spoils the file."""
    pieces = on_own_connection(content)
    stream = _spoiled_by_a_fault(next(pieces, b""), pieces)
    next(stream)
    disposition = content_disposition_header(as_attachment=True, filename=name) or "attachment"
    return StreamingHttpResponse(
        stream, content_type=content_type, headers={"Content-Disposition": disposition}
    )


def _spoiled_by_a_fault(first: bytes, rest: Generator[bytes, None, None]) -> Iterator[bytes]:
    with closing(rest):
        yield b""  # for the caller: a generator that has not begun would close nothing
        yield first
        try:
            yield from rest
        except Exception:
            # The connection breaks too, but a proxy may pass that off as the end of the file.
            yield _BROKEN_OFF
            raise


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, UserError):
        status = next((y for x, y in _STATUSES.items() if isinstance(error, x)), 400)
        return Response({"detail": str(error)}, status)
    if isinstance(error, Http404) and "matches the given query" in str(error):  # it names a table
        error = NotFound()
    if cause := storage_fault(error):
        logger.error(cause)
        return Response({"detail": cause}, 503)
    if isinstance(error, OperationalError | InterfaceError):
        logger.error("The database failed", exc_info=error)
        return Response({"detail": "The database does not answer. Try again in a moment."}, 503)
    return exception_handler(error, context)
