"""Which terminologies a label is coded to."""

from django.db import models

from annotator.corpus.models import Label
from annotator.terminology.indexes import TermIndex
from annotator.terminology.models import Terminology


class Binding(models.Model):
    label = models.ForeignKey(Label, models.CASCADE, related_name="bindings")
    terminology = models.ForeignKey(Terminology, models.CASCADE, related_name="bindings")
    branch = models.CharField(max_length=100, blank=True)  # a code
    finds_mentions = models.BooleanField(default=False)
    # Whether its terms add to a model's mentions, and the version and the index that this is of.
    helps_model = models.BooleanField(db_default=False, default=False)
    judged_for = models.CharField(max_length=100, blank=True, db_default="", default="")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["label", "terminology"], name="one_binding")]

    @property
    def index(self) -> TermIndex | None:
        """None on a server."""
        return None if self.terminology.url else TermIndex(self.terminology, self.branch)
