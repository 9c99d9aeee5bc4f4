"""What the Results page keeps."""

from django.db import models
from django.db.models.functions import Now

from annotator.corpus.models import Document


class Forecast(models.Model):
    """What an unread document would hold if all of its suggestions were accepted.

    Working that out takes too long for a request, so a job does it beforehand.
    """

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="+")
    mark = models.CharField(max_length=16)  # of the model, scheme and terminologies behind it
    made_at = models.DateTimeField(db_default=Now())
    mentions = models.JSONField()  # each [id, label's name, fragments, phrase]
    details = models.JSONField()
