"""Model versions and what they suggest. Nothing here is ever an annotation."""

from pathlib import Path

from django.conf import settings
from django.db import models
from django.db.models.functions import Now

from annotator.accounts.models import User
from annotator.annotations.models import AnnotationSet
from annotator.corpus.models import Document, Label, Project
from ml.selection import DEFAULT_STRATEGY

FIRST_AFTER = 10  # accepted documents, after which the first model trains


def models_folder() -> Path:
    return Path(settings.SUTURE_HOME, "models")


class ModelSettings(models.Model):
    """How a project's models are trained. A blank leaves the choice to the default."""

    project = models.OneToOneField(
        Project, models.CASCADE, primary_key=True, related_name="model_settings"
    )
    system = models.CharField(max_length=20, blank=True, db_default="", default="")
    preset = models.CharField(max_length=20, blank=True)
    encoder = models.CharField(max_length=1000, blank=True)


class QueueSettings(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    strategy = models.CharField(max_length=20, default=DEFAULT_STRATEGY.value)


class Turn(models.Model):
    """A document that the queue has chosen for a person, or that they have had open."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    reason = models.TextField(blank=True)
    seen_at = models.DateTimeField(null=True, db_index=True)
    noted_at = models.DateTimeField(auto_now=True, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "document"], name="one_turn")]


class Triggers(models.Model):
    """When a project trains by itself."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    after_documents = models.PositiveIntegerField(default=20)  # 0 is never
    cron = models.CharField(max_length=100, blank=True)
    time_zone = models.CharField(max_length=100, default="UTC")
    next_run_at = models.DateTimeField(null=True)
    # A scheduled time has come, and all open documents are to be read once any training has ended.
    is_reading_due = models.BooleanField(db_default=False, default=False)
    # The accepted work when the last training began.
    tried_documents = models.PositiveIntegerField(default=0)
    tried_mark = models.CharField(max_length=100, blank=True)


class ModelVersion(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="model_versions")
    number = models.PositiveIntegerField()
    # The version that was current when this one trained, and that it was compared with.
    parent = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    # The number of the version whose weights it started from, and the imported one behind that.
    continued_from = models.PositiveIntegerField(null=True)
    origin = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    source = models.TextField(blank=True, db_default="", default="")  # if it was imported
    folder_name = models.CharField(max_length=32, unique=True)
    is_current = models.BooleanField(default=False)
    is_pinned = models.BooleanField(db_default=False, default=False)  # only ever the current one
    is_pruned = models.BooleanField(db_default=False, default=False)  # its folder is gone
    was_promoted = models.BooleanField(db_default=True, default=True)
    gain = models.FloatField(null=True)  # in F1 on its parent
    verdict = models.TextField()  # why it was promoted, or not
    settings = models.JSONField()  # ml.Settings
    report = models.JSONField()  # ml.TrainingReport, and its labels
    scores = models.JSONField(null=True)  # on the holdout; null when that was empty
    snapshot = models.JSONField()  # {split: [[annotation set, revision], …]}, with no text
    # The ids of those that it, or a version that it continues, has trained on unannotated.
    self_trained_on = models.JSONField(db_default=[], default=list)
    words = models.PositiveBigIntegerField(db_default=0, default=0)  # that it trained on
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
    model_version = models.ForeignKey(
        ModelVersion, models.RESTRICT, related_name="+", db_index=False
    )
    # As in ml.selection. The worth is as it was then, and only makes the shortlist.
    doubt = models.FloatField(db_default=0)
    worth = models.FloatField(db_default=0)
    interest = models.JSONField(db_default={})
    phrase = models.TextField(blank=True, db_default="")
    failure = models.TextField(blank=True, db_default="")  # why it was passed over, if it was
    # What the heads made of the mentions that it had then: each [`plain_detail`, confidence].
    # A mention of which they made nothing has one whose kind is blank.
    details = models.JSONField(db_default=[])
    wants_vectors = models.BooleanField(db_default=False)  # so it waits to be read again

    class Meta:
        indexes = [
            *(
                models.Index(fields=["model_version", f"-{column}"], name=f"by_{column}")
                for column in ("doubt", "worth")
            ),
            models.Index(
                fields=["model_version"], condition=~models.Q(failure=""), name="passed_over"
            ),
        ]


class Urgency(models.IntegerChoices):
    OPENED = 0  # someone has it in the editor, or is about to
    NEXT = 1  # the queue will give it out soon
    STOCK = 2  # for the queue to choose from
    REST = 3  # an export, a count or the schedule needs all


class DueDocument(models.Model):
    """A document that the model is to read."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    # With no constraint, so that opening a document needs no lock against its deletion.
    document = models.OneToOneField(Document, models.CASCADE, related_name="+", db_constraint=False)
    urgency = models.PositiveSmallIntegerField(choices=Urgency)

    class Meta:
        indexes = [models.Index(fields=["project", "urgency", "id"], name="most_urgent")]


class Claim(models.Model):
    """A document that a worker is reading, so that other workers pass it by.

    One that a dead worker leaves behind stays, with no batch, to count the deaths.
    """

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="+")
    batch = models.UUIDField(null=True, db_index=True)
    host = models.CharField(max_length=255, default="")
    pid = models.PositiveIntegerField(null=True)
    claimed_at = models.DateTimeField(null=True)
    deaths = models.PositiveSmallIntegerField(default=0)


class Piece(models.Model):
    """What a version has made of part of a long document, kept until it has read the rest."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    model_version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="+")
    end = models.PositiveIntegerField()  # the offset at which the next piece begins
    suggestions = models.JSONField()  # each [mention, confidence, alternatives]
    suggestions_so_far = models.PositiveIntegerField()  # with those of the pieces before it
    doubt = models.JSONField()  # ml.selection.Doubt
    details = models.JSONField(db_default=[])  # as a pre-annotation's


class Vectors(models.Model):
    """The tokens of a document or a piece as a version's heads read them.

    With these, the web process suggests details for any mention that a person draws. They are kept
    only for the documents that will be opened soon.
    """

    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    model_version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="+")
    start = models.PositiveIntegerField()  # the offset of the piece
    size = models.PositiveIntegerField()
    content = models.BinaryField()


class Suggestion(models.Model):
    preannotation = models.ForeignKey(Preannotation, models.CASCADE, related_name="suggestions")
    label = models.ForeignKey(Label, models.CASCADE, related_name="+")
    fragments = models.JSONField()
    confidence = models.FloatField()
    alternatives = models.JSONField(default=list)  # each a list of [label id, fragments]


class LoadedSuggestions(models.Model):
    """What another system made of a document. Labels and types have the names of that time."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="+")
    changed_at = models.DateTimeField(db_default=Now())
    mentions = models.JSONField()  # each [label, fragments, confidence]
    details = models.JSONField()  # each [`plain_detail`, confidence, a code's release]


class Parcel(models.Model):
    """Posted texts on their way to a worker, and then its answer. See `suggestions/parcels.py`."""

    id = models.UUIDField(primary_key=True)
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    sender_key = models.BinaryField()  # public, as is the worker's
    worker_key = models.BinaryField(null=True)
    question = models.BinaryField(null=True)
    answer = models.BinaryField(null=True)


class LabelError(models.Model):
    """As in ml.label_errors. Its mentions are each [label's name, fragments]."""

    annotation_set = models.ForeignKey(AnnotationSet, models.CASCADE, related_name="+")
    strength = models.FloatField()
    annotated = models.JSONField()
    proposed = models.JSONField()
    neighbours = models.PositiveIntegerField(default=0)  # annotations that touched the proposed
    # If it is about the details of its one mention: those annotated, and those proposed.
    details = models.JSONField(db_default=[], default=list)
    is_dismissed = models.BooleanField(default=False)
