"""Accounts and invitations, for administrators."""

from collections import Counter

from django.db.models import Count, Exists, OuterRef
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.models import Membership, Role, User
from annotator.api.team.account import InPerson
from annotator.api.views import AdministratorView, Shape, id_field, validated
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.team import invitations
from annotator.team.accounts import change_account


class PersonSerializer(Shape):
    id = serializers.IntegerField()
    username = serializers.CharField()
    is_active = serializers.BooleanField()
    is_administrator = serializers.BooleanField(source="is_superuser")
    uses_single_sign_on = serializers.SerializerMethodField()
    last_login = serializers.DateTimeField(allow_null=True)
    tokens = serializers.IntegerField(source="token_count")
    manages_alone = serializers.IntegerField(
        help_text="Projects that have no other active manager."
    )

    def get_uses_single_sign_on(self, user: User) -> bool:
        return bool(user.identity)


class PersonChangeSerializer(Shape):
    is_active = serializers.BooleanField(required=False, help_text="False ends logins and tokens.")
    is_administrator = serializers.BooleanField(required=False)
    successor = id_field(
        required=False,
        help_text="In deactivating, who is to manage the projects of which they are the last "
        "manager. Without one, that answers 409.",
    )


class InvitationSerializer(Shape):
    id = serializers.IntegerField()
    note = serializers.CharField()
    is_reset = serializers.BooleanField(help_text="It is for a new password.")
    expires_at = serializers.DateTimeField()


class NewInvitationSerializer(Shape):
    note = serializers.CharField(
        max_length=100, required=False, allow_blank=True, help_text="Whom it is for."
    )
    project = id_field(required=False, help_text="One that you manage, for them to join.")
    role = serializers.ChoiceField(Role.choices, required=False, help_text="Default: annotator.")


class OneTimeLinkSerializer(Shape):
    link = serializers.CharField(help_text="Shown this once, to pass on. It works once.")


class _View(InPerson, AdministratorView):
    def link(self, link: str) -> Response:
        return Response({"link": self.request.build_absolute_uri(link)}, 201)


class PeopleView(_View):
    @extend_schema(responses=PersonSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Every account."""
        people = User.objects.annotate(token_count=Count("tokens")).order_by("username")
        managers = Membership.objects.filter(role=Role.MANAGER, user__is_active=True)
        others = managers.filter(project=OuterRef("project")).exclude(user=OuterRef("user"))
        alone = Counter(managers.exclude(Exists(others)).values_list("user", flat=True))
        for person in people:
            vars(person)["manages_alone"] = alone[person.pk]
        return Response(PersonSerializer(people, many=True).data)


class PersonView(_View):
    @extend_schema(request=PersonChangeSerializer, responses={204: None})
    def patch(self, request: Request, user_id: int) -> Response:
        """Deactivate an account, or make it an administrator's. Its work stays."""
        user = get_object_or_404(User, pk=user_id)
        changes = dict(validated(PersonChangeSerializer, request.data))
        if "successor" in changes:
            changes["successor"] = get_object_or_404(User, pk=changes["successor"], is_active=True)
        change_account(by=self.user, user=user, **changes)
        return Response(status=204)


class ResetView(_View):
    @extend_schema(request=None, responses={201: OneTimeLinkSerializer})
    def post(self, request: Request, user_id: int) -> Response:
        """Make a link, good for a day, on which someone sets a new password."""
        user = get_object_or_404(User, pk=user_id)
        return self.link(invitations.reset_password(by=self.user, user=user))


class InvitationsView(_View):
    @extend_schema(responses=InvitationSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The links that have not been used yet."""
        pending = invitations.pending_invitations().order_by("id")
        shown = [vars(one) | {"is_reset": bool(one.user_id)} for one in pending]
        return Response(InvitationSerializer(shown, many=True).data)

    @extend_schema(request=NewInvitationSerializer, responses={201: OneTimeLinkSerializer})
    def post(self, request: Request) -> Response:
        """Make a link, good for a week, on which someone creates an account."""
        given = dict(validated(NewInvitationSerializer, request.data))
        if "project" in given:
            managed = self.user.memberships.filter(role=Role.MANAGER)
            given["project"] = get_object_or_404(managed, project=given["project"]).project
        return self.link(invitations.invite(by=self.user, **given))


class OneInvitationView(_View):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, invitation_id: int) -> Response:
        """Withdraw a link."""
        invitation = get_object_or_404(invitations.pending_invitations(), pk=invitation_id)
        invitation.delete()
        record(
            Action.ACCESS, self.user, detail=f"Withdrew the link for {invitation.note or 'someone'}"
        )
        return Response(status=204)
