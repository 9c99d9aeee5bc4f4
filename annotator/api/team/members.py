"""A project's members."""

from typing import Any

from django.db.models import Count
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.models import Role, User
from annotator.accounts.selectors import find_user
from annotator.annotations.leases import assignments
from annotator.annotations.models import AnnotationSet, SetKind
from annotator.api.views import ProjectView, Shape, validated
from annotator.corpus.models import Status
from annotator.errors import UserError
from annotator.team.members import set_role


class MemberRoleSerializer(Shape):
    username = serializers.CharField()
    role = serializers.ChoiceField(Role.choices)
    is_new = serializers.BooleanField(
        required=False, help_text="Refuse one who is a member already."
    )


class ColleagueSerializer(Shape):
    id = serializers.IntegerField()
    username = serializers.CharField()
    role = serializers.ChoiceField(Role.choices, allow_null=True, help_text="Null once they left.")
    is_active = serializers.BooleanField()
    accepted = serializers.IntegerField(help_text="Documents in their own work.")
    unfinished = serializers.IntegerField(help_text="Documents that they have only begun.")
    assigned = serializers.IntegerField(help_text="Documents that wait for them.")


class MembersView(ProjectView):
    logs_writing = None

    @extend_schema(responses=ColleagueSerializer(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """The members, and those who have left work behind."""
        roles = dict(self.project.memberships.values_list("user", "role"))
        own = AnnotationSet.objects.filter(document__project=self.project, kind=SetKind.OWN)
        counted = own.values_list("annotator", "status").annotate(Count("id"))
        work = {(pk, status): sets for pk, status, sets in counted}
        assigned = dict(assignments(self.project).values_list("user").annotate(Count("id")))
        people = User.objects.filter(pk__in=[*roles, *(pk for pk, _ in work)]).order_by("username")
        shown = [
            vars(user)
            | {"role": roles.get(user.pk)}
            | {"accepted": work.get((user.pk, Status.ACCEPTED), 0)}
            | {"unfinished": work.get((user.pk, Status.OPEN), 0)}
            | {"assigned": assigned.get(user.pk, 0)}
            for user in people
        ]
        return Response(ColleagueSerializer(shown, many=True).data)

    @extend_schema(request=MemberRoleSerializer, responses={204: None})
    def post(self, request: Request, **_: Any) -> Response:
        """Add someone who has an account, or change their role."""
        given = validated(MemberRoleSerializer, request.data)
        user = find_user(given["username"])
        if given.get("is_new") and (member := self.project.memberships.filter(user=user).first()):
            raise UserError(f"{user} is in this project already, as {member.role}.")
        set_role(project=self.project, user=user, role=Role(given["role"]), by=self.user)
        return Response(status=204)


class OneMemberView(ProjectView):
    logs_writing = None

    @extend_schema(responses={204: None})
    def delete(self, request: Request, user_id: int, **_: Any) -> Response:
        """Take someone out of the project. Their work stays."""
        member = get_object_or_404(self.project.memberships, user=user_id)
        set_role(project=self.project, user=member.user, role=None, by=self.user)
        return Response(status=204)
