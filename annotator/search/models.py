"""What it takes to undo the labelling of a phrase."""

from django.db import models

from annotator.accounts.models import User
from annotator.corpus.models import Document, Label, Project


class Labelling(models.Model):
    id = models.UUIDField(primary_key=True)
    project = models.ForeignKey(Project, models.CASCADE, related_name="labellings")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    label = models.ForeignKey(Label, models.CASCADE, related_name="+")
    phrase = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)


class Labelled(models.Model):
    """A mention as a labelling made it."""

    labelling = models.ForeignKey(Labelling, models.CASCADE, related_name="made")
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    brat_id = models.CharField(max_length=20)
    fragments = models.JSONField()
