"""Which terminologies a label is coded to, the codes that a worker proposes, and bulk changes.

A mention's codes themselves are details of it, named TERMINOLOGY:CODE as in brat. They name their
terminology and don't refer to its row, so they outlive it, and may come from a file before it.
"""

from django.db import models
from django.db.models.functions import Now

from annotator.accounts.models import User
from annotator.corpus.models import Document, Label, Project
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


class Recoding(models.Model):
    """One code given to many mentions at once."""

    id = models.UUIDField(primary_key=True)
    project = models.ForeignKey(Project, models.CASCADE, related_name="recodings")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    term = models.TextField(db_default="", default="")
    created_at = models.DateTimeField(db_default=Now())


class Recoded(models.Model):
    recoding = models.ForeignKey(Recoding, models.CASCADE, related_name="made")
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    brat_id = models.TextField()
    # Its codes of that terminology, each [name, term, release].
    before = models.JSONField()
    after = models.JSONField()
