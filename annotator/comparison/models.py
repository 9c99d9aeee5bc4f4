"""A comparison, and its documents as they were when it began. Neither holds any text."""

from django.db import models

from annotator.corpus.models import Document, Project
from annotator.jobs.models import Job


class Comparison(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="comparisons")
    job = models.OneToOneField(Job, models.CASCADE, related_name="+")
    settings = models.JSONField()  # ml.Settings, but for the system
    runs = models.JSONField(default=list)  # those finished: [system, fold, its training's report]
    tables = models.JSONField(null=True)  # once it is finished
    summary = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)


class Compared(models.Model):
    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="documents")
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    fold = models.PositiveSmallIntegerField(null=True)  # null if it only trains
    gold = models.JSONField()  # [label, fragments] for each
    found = models.JSONField(default=dict)  # the same, by system
    cases = models.JSONField(
        default=list
    )  # [label, fragments, groups, verdicts], as in ml.analysis
