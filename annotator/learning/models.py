"""Model versions and what they suggest. Nothing here is ever an annotation."""

from pathlib import Path

from django.conf import settings
from django.db import models

from annotator.corpus.models import Document, Label, Project


def models_folder() -> Path:
    return Path(settings.SUTURE_HOME, "models")


class ModelSettings(models.Model):
    """How a project's models are trained. A blank leaves the choice to the default."""

    project = models.OneToOneField(
        Project, models.CASCADE, primary_key=True, related_name="model_settings"
    )
    preset = models.CharField(max_length=20, blank=True)
    encoder = models.CharField(max_length=1000, blank=True)


class Triggers(models.Model):
    """When a project trains by itself."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    after_documents = models.PositiveIntegerField(default=0)  # 0 is never
    cron = models.CharField(max_length=100, blank=True)
    time_zone = models.CharField(max_length=100, default="UTC")
    next_run_at = models.DateTimeField(null=True)
    # The accepted work when the last training began.
    tried_documents = models.PositiveIntegerField(default=0)
    tried_mark = models.CharField(max_length=100, blank=True)


class ModelVersion(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="model_versions")
    number = models.PositiveIntegerField()
    # The version that was current when this one trained, and that it was compared with.
    parent = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    folder_name = models.CharField(max_length=32, unique=True)
    is_current = models.BooleanField(default=False)
    is_pinned = models.BooleanField(db_default=False, default=False)  # only ever the current one
    is_pruned = models.BooleanField(db_default=False, default=False)  # its folder is gone
    verdict = models.TextField()  # why it was promoted, or not
    settings = models.JSONField()  # ml.Settings
    report = models.JSONField()  # ml.TrainingReport
    scores = models.JSONField(null=True)  # on the holdout; null when that was empty
    snapshot = models.JSONField()  # {split: [[annotation set, revision], …]}, with no text
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="one_version_a_number"),
            models.UniqueConstraint(
                fields=["project"], condition=models.Q(is_current=True), name="one_current_version"
            ),
        ]

    @property
    def folder(self) -> Path:
        return models_folder() / self.folder_name


class Preannotation(models.Model):
    """Says which version read a document last, even if it suggested nothing."""

    document = models.OneToOneField(
        Document, models.CASCADE, primary_key=True, related_name="preannotation"
    )
    model_version = models.ForeignKey(ModelVersion, models.RESTRICT, related_name="+")


class Suggestion(models.Model):
    preannotation = models.ForeignKey(Preannotation, models.CASCADE, related_name="suggestions")
    label = models.ForeignKey(Label, models.CASCADE, related_name="+")
    fragments = models.JSONField()
    confidence = models.FloatField()
    alternatives = models.JSONField(default=list)  # each a list of [label id, fragments]
