"""Which terminologies a label is coded to, and the codes that a worker proposes."""

from django.db import models

from annotator.corpus.models import Label
from annotator.terminology.models import Terminology


class Binding(models.Model):
    label = models.ForeignKey(Label, models.CASCADE, related_name="bindings")
    terminology = models.ForeignKey(Terminology, models.CASCADE, related_name="bindings")
    branch = models.CharField(max_length=100, blank=True)  # a code
    finds_mentions = models.BooleanField(default=False)  # until a model has read the document

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["label", "terminology"], name="one_binding")]


class Proposal(models.Model):
    """The codes that suit a phrase which a model has suggested."""

    binding = models.ForeignKey(Binding, models.CASCADE, related_name="proposals", db_index=False)
    phrase = models.TextField()
    ranked = models.JSONField()  # [[code, score], …]
    made_for = models.CharField(max_length=100)  # a model version and a release

    class Meta:
        constraints = [models.UniqueConstraint(fields=["binding", "phrase"], name="one_proposal")]
