"""The state of a project's learning, and the buttons that move it."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.jobs import JobSerializer
from annotator.api.views import ProjectView, Shape, validated
from annotator.audit.models import Action
from annotator.corpus.models import Split
from annotator.jobs.kinds import KINDS
from annotator.jobs.presence import has_worker, workers_of
from annotator.learning.models import ModelVersion
from annotator.learning.services import (
    ask_for_all_suggestions,
    ask_for_suggestions,
    ask_for_terms,
    start_training,
)
from annotator.learning.suggestions.selectors import (
    current_version,
    latest_job,
    outdated_documents,
    waiting_documents,
)
from annotator.learning.training.model_settings import choose_model, model_settings
from annotator.learning.training.triggers import documents_until_training
from ml.presets import PRESETS
from ml.systems import SYSTEMS


class CountsSerializer(Shape):
    gold = serializers.IntegerField()
    predicted = serializers.IntegerField()
    right = serializers.IntegerField()
    precision = serializers.FloatField()
    recall = serializers.FloatField()
    f1 = serializers.FloatField()


class LabelCountsSerializer(CountsSerializer):
    label = serializers.CharField()  # type: ignore[assignment]


class TypeScoresSerializer(Shape):
    kind = serializers.CharField()
    name = serializers.CharField(help_text="As it was then.")
    model = CountsSerializer(allow_null=True)
    rule = CountsSerializer(allow_null=True)
    suggested_by = serializers.ChoiceField(["model", "rule", "nothing"])


class ScoresSerializer(Shape):
    all = CountsSerializer()
    sentences_with_discontinuous = CountsSerializer()
    discontinuous_only = CountsSerializer()
    aided = CountsSerializer(required=False, help_text="On work done with suggestions in view.")
    blind = CountsSerializer(required=False, help_text="On work done without, or loaded.")
    labels = LabelCountsSerializer(many=True, required=False, help_text="By their names then.")
    attributes = CountsSerializer(required=False, help_text="On the suggested mentions.")
    links = CountsSerializer(required=False, help_text="Between the suggested mentions.")
    types = TypeScoresSerializer(many=True, required=False, help_text="Given the right mentions.")


class ModelVersionSerializer(Shape):
    number = serializers.IntegerField()
    is_current = serializers.BooleanField()
    is_pinned = serializers.BooleanField(help_text="No training replaces it.")
    is_pruned = serializers.BooleanField(help_text="Its files are gone, so it can't be used.")
    verdict = serializers.CharField(help_text="Why it was promoted, or not.")
    was_promoted = serializers.BooleanField(help_text="When it was made.")
    continued_from = serializers.IntegerField(allow_null=True, help_text="A version's number.")
    imported_from = serializers.CharField(source="source", help_text="Empty if it trained here.")
    words = serializers.IntegerField(help_text="That it trained on in this project.")
    created_at = serializers.DateTimeField()
    scores = ScoresSerializer(
        allow_null=True, help_text="Strict, on the holdout, if there was one."
    )
    training_documents = serializers.SerializerMethodField()
    holdout_documents = serializers.SerializerMethodField()
    mentions = serializers.IntegerField(source="report.mentions")
    out_of_reach = serializers.IntegerField(source="report.out_of_reach")
    system = serializers.CharField(source="report.system", default="transition")
    preset = serializers.CharField(source="report.preset", help_text="Of the transition model.")
    encoder = serializers.CharField(source="report.encoder")
    notice = serializers.CharField(source="report.notice", help_text="Empty if there is none.")

    def get_training_documents(self, version: ModelVersion) -> int:
        return len(version.snapshot[Split.TRAIN])

    def get_holdout_documents(self, version: ModelVersion) -> int:
        return len(version.snapshot[Split.HOLDOUT])


class ModelSettingsSerializer(Shape):
    system = serializers.ChoiceField(
        list(SYSTEMS), allow_blank=True, required=False, help_text="Blank: transition."
    )
    preset = serializers.ChoiceField(
        list(PRESETS), allow_blank=True, help_text="Blank: accurate on a GPU, else fast."
    )
    encoder = serializers.CharField(
        allow_blank=True,
        help_text="A Hugging Face name, the full path of a folder on the worker's machine, or "
        "`none`. Blank: the default.",
    )


class LearningSerializer(Shape):
    settings = ModelSettingsSerializer()
    current = ModelVersionSerializer(allow_null=True, help_text="The one that suggests.")
    latest = ModelVersionSerializer(allow_null=True, help_text="The one trained last.")
    training = JobSerializer(allow_null=True, help_text="The last training job.")
    preannotation = JobSerializer(allow_null=True, help_text="The last pre-annotation job.")
    import_model = JobSerializer(allow_null=True, help_text="The last import of a model.")
    second_look = JobSerializer(allow_null=True, help_text="The last check of accepted work.")
    index_terms = JobSerializer(
        allow_null=True, help_text="It embeds the terminologies of the labels."
    )
    documents_until_training = serializers.IntegerField(
        allow_null=True, help_text="Still to be accepted before it trains by itself."
    )
    waiting_documents = serializers.IntegerField(
        help_text="Lined up for the current version to read."
    )
    outdated_documents = serializers.IntegerField(
        help_text="Not read by the current version. Those that don't wait are read when needed."
    )
    has_worker = serializers.BooleanField(help_text="One that makes suggestions is running.")
    device_notice = serializers.CharField(
        help_text="Why a training worker can't use its GPU. Empty if there is no such fault."
    )


class LearningView(ProjectView):
    @extend_schema(responses=LearningSerializer)
    def get(self, request: Request, **_: Any) -> Response:
        """Model versions, their scores, and the jobs under way."""
        # Jobs first: a finished one is then never shown without the version that it made.
        kinds = {"training": "train", "preannotation": "preannotate"}
        kinds |= {kind: kind for kind in ("import_model", "index_terms", "second_look")}
        jobs = {name: latest_job(self.project, kind) for name, kind in kinds.items()}
        current = current_version(self.project)
        notices = {worker.device_notice for worker in workers_of(KINDS["train"].queue)}
        state = {
            **jobs,
            "settings": model_settings(self.project),
            "documents_until_training": documents_until_training(self.project),
            "current": current,
            "latest": self.project.model_versions.order_by("number").last(),
            "waiting_documents": waiting_documents(current).count() if current else 0,
            "outdated_documents": outdated_documents(current).count() if current else 0,
            "has_worker": has_worker(KINDS["preannotate"].queue),
            "device_notice": " ".join(sorted(notices - {""})),
        }
        return Response(LearningSerializer(state).data)


class ModelSettingsView(ProjectView):
    logs_writing = Action.CONFIGURED, "Chose the training settings"

    @extend_schema(request=ModelSettingsSerializer, responses=ModelSettingsSerializer)
    def put(self, request: Request, **_: Any) -> Response:
        """Choose how the project's next models are trained."""
        chosen = validated(ModelSettingsSerializer, request.data)
        return Response(ModelSettingsSerializer(choose_model(project=self.project, **chosen)).data)


class TrainView(ProjectView):
    logs_writing = None  # the job does

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        """Start training on the accepted documents. It takes the place of an automatic training,
        and answers 409 during any other."""
        return Response(
            JobSerializer(start_training(project=self.project, user=self.user)).data, 202
        )


class PreannotateSerializer(Shape):
    only_next = serializers.BooleanField(
        required=False, help_text="Only what people will meet next, and what waits already."
    )


class PreannotateView(ProjectView):
    logs_writing = Action.CONFIGURED, "Asked for pre-annotation"

    @extend_schema(request=PreannotateSerializer, responses={204: None})
    def post(self, request: Request, **_: Any) -> Response:
        """Have the current version read all open documents, also after a job was stopped."""
        only_next = validated(PreannotateSerializer, request.data).get("only_next")
        ask_for_terms(project=self.project)
        if only_next:
            ask_for_suggestions(project=self.project)
        else:
            ask_for_all_suggestions(project=self.project)
        return Response(status=204)
