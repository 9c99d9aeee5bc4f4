"""What every API view shares: the project's scope, paging, downloads and errors."""

from collections.abc import Iterable
from typing import Any

from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView, exception_handler

from annotator.corpus.models import Project
from annotator.errors import ConflictError, UserError
from annotator.team.models import User

Shape = serializers.Serializer[Any]


class _AlwaysJson(DefaultContentNegotiation):
    """A client that asks for a download by its type must not be refused for it."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class UserView(APIView):
    content_negotiation_class = _AlwaysJson

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        # A page that outlived its login must not send its waiting edits in another's name.
        if request.headers.get("Suture-Owner", self.user.storage_key) != self.user.storage_key:
            raise PermissionDenied("Someone else has logged in since this page was opened.")

    @property
    def user(self) -> User:
        assert isinstance(self.request.user, User)
        return self.request.user


class ProjectView(UserView):
    """All that it reads hangs from `self.project`, which to anyone but a member doesn't exist."""

    project: Project

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.project = get_object_or_404(Project.objects.of(self.user), pk=kwargs["project_id"])


class PageQuerySerializer(Shape):
    page = serializers.IntegerField(default=1, min_value=1, max_value=10**9)
    page_size = serializers.IntegerField(default=25, min_value=1, max_value=500)


def page_of(query: dict[str, Any]) -> slice:
    """Takes the paging out of a validated query."""
    page, size = query.pop("page"), query.pop("page_size")
    return slice((page - 1) * size, page * size)


def validated(shape: type[Shape], data: Any) -> Any:
    serializer = shape(data=data)
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


def download(content: Iterable[bytes], name: str, content_type: str) -> StreamingHttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=name) or "attachment"
    return StreamingHttpResponse(
        content, content_type=content_type, headers={"Content-Disposition": disposition}
    )


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, UserError):
        return Response({"detail": str(error)}, 409 if isinstance(error, ConflictError) else 400)
    return exception_handler(error, context)
