"""Your own account, and its tokens."""

from django.conf import settings
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.authentication import SessionAuthentication
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.tokens import create_token
from annotator.api.views import Shape, UserView, validated
from annotator.audit.log import record
from annotator.audit.models import Action


class MeSerializer(Shape):
    id = serializers.IntegerField()
    username = serializers.CharField()
    is_administrator = serializers.BooleanField()
    has_password = serializers.BooleanField(help_text="False with single sign-on.")
    idle_minutes = serializers.IntegerField(help_text="After which a login ends. 0 is never.")


class TokenSerializer(Shape):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(max_length=100, help_text="What it is for.")
    created_at = serializers.DateTimeField(read_only=True)
    used_at = serializers.DateTimeField(read_only=True, allow_null=True)


class SecretSerializer(Shape):
    token = serializers.CharField(help_text="Shown this once. Send `Authorization: Bearer TOKEN`.")


class MeView(UserView):
    @extend_schema(responses=MeSerializer)
    def get(self, request: Request) -> Response:
        """Who you are."""
        own = {"id": self.user.pk, "username": self.user.username}
        own |= {"is_administrator": self.user.is_superuser, "has_password": not self.user.identity}
        return Response(own | {"idle_minutes": settings.SUTURE_IDLE_MINUTES})


class InPerson(UserView):
    """Not for a token, which could otherwise make a way in that outlives its revocation."""

    authentication_classes = [SessionAuthentication]
    logs_writing = None


class TokensView(InPerson):
    @extend_schema(responses=TokenSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Your API tokens."""
        return Response(TokenSerializer(self.user.tokens.order_by("id"), many=True).data)

    @extend_schema(request=TokenSerializer, responses={201: SecretSerializer})
    def post(self, request: Request) -> Response:
        """Make a token that acts as you in your projects."""
        name = validated(TokenSerializer, request.data)["name"]
        record(Action.ACCESS, self.user, detail=f"Made the token “{name}”")
        return Response({"token": create_token(user=self.user, name=name)}, 201)


class OneTokenView(InPerson):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, token_id: int) -> Response:
        """Revoke a token."""
        token = get_object_or_404(self.user.tokens, pk=token_id)
        token.delete()
        record(Action.ACCESS, self.user, detail=f"Revoked the token “{token.name}”")
        return Response(status=204)
