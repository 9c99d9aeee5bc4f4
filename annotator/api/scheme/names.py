"""Translating former names, for an edit that has waited while the scheme changed."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.models import Role
from annotator.annotations.models import DetailKind
from annotator.api.views import ProjectView, Shape, validated
from annotator.editing.scheme_rules import SchemeRules
from annotator.formats.records import Detail


def _word(**options: Any) -> serializers.CharField:
    return serializers.CharField(allow_blank=True, trim_whitespace=False, **options)


class DetailNameSerializer(Shape):
    kind = serializers.ChoiceField(DetailKind.choices)
    name = _word()
    value = _word(allow_null=True)
    trigger = _word(help_text="The label of an argument's trigger, if it is known.")


class NamesSerializer(Shape):
    labels = serializers.ListField(child=_word())
    details = DetailNameSerializer(many=True)


class TodaysNamesView(ProjectView):
    writers, logs_writing = Role.ANNOTATOR, None

    @extend_schema(request=NamesSerializer, responses=NamesSerializer)
    def post(self, request: Request, **_: Any) -> Response:
        """Give the same lists back in today's names. Unknown names stay, and nothing is changed."""
        given, rules = validated(NamesSerializer, request.data), SchemeRules(self.project)
        details = []
        for x in given["details"]:
            now = rules.names.detail(Detail(x["kind"], "", x["name"], "", x["value"]), x["trigger"])
            details.append({**x, "name": now.name, "value": now.value})
        labels = [rules.label_named(name) for name in given["labels"]]
        return Response(NamesSerializer({"labels": labels, "details": details}).data)
