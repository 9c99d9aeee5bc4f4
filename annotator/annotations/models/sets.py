"""Annotation sets, with their mentions, their decisions on suggestions, and their edits."""

from django.db import models
from django.db.models.functions import Now
from django.utils import timezone

from annotator.accounts.models import User
from annotator.corpus.models import Document, Label, Status
from annotator.formats import limits
from ml.mentions import Fragments, components, phrase_of, words_at

READER_CHARACTERS = 254  # as long as an email address


class SetKind(models.TextChoices):
    LOADED = "loaded"  # what a file brought, or a bulk change prepared. No account's.
    OWN = "own"  # one person's reading
    REVIEW = "review"  # the reviewers', which they share


class AnnotationSet(models.Model):
    document = models.ForeignKey(Document, models.CASCADE, related_name="annotation_sets")
    kind = models.CharField(max_length=10, choices=SetKind)
    # Whose own it is, or the reviewer who edited it last.
    annotator = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    # Of a loaded set that is one of several people's readings: whose, as their file names them.
    reader = models.CharField(max_length=READER_CHARACTERS, blank=True, db_default="", default="")
    # Of such a reading, or their agreed version, as it came. A later load knows it again by this.
    file_digest = models.CharField(max_length=32, blank=True, db_default="", default="")
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    skip_reason = models.TextField(blank=True, db_default="")
    # The project's when it was last accepted. It is 0 if there was none, or it is not known.
    guideline_version = models.PositiveIntegerField(db_default=0, default=0)
    # The marks of the types that there were when it was accepted, or that its load used. Its lack
    # of any other type teaches a model nothing.
    looked_for = models.JSONField(db_default=[], default=list)
    is_reference = models.BooleanField()  # the one set that trains and is exported
    revision = models.PositiveIntegerField(default=0)
    reviewed_revision = models.PositiveIntegerField(null=True)  # the last that reviewers took in
    next_number = models.PositiveIntegerField()  # only grows, so that an id is never reused
    is_aided = models.BooleanField(db_default=False, default=False)  # with suggestions in view
    seconds = models.FloatField(db_default=0, default=0)  # spent on it in the editor
    changed_at = models.DateTimeField(db_default=Now())
    copied_from = models.BigIntegerField(null=True)  # the id of the set that it began as
    # Each detail has a position below this count, for good. One that is removed, or that lacks its
    # mention, has no row, and waits here for an undo: {position: its fields}.
    detail_count = models.PositiveIntegerField(db_default=0, default=0)
    detached_details = models.JSONField(db_default={}, default=dict)
    rejected_details = models.JSONField(db_default=[], default=list)  # each a `Rejection`

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["document", "annotator"],
                condition=models.Q(kind="own"),
                name="one_reading_a_person",
            ),
            models.UniqueConstraint(
                fields=["document", "kind", "reader"],
                condition=~models.Q(kind="own"),
                name="one_shared_set_a_kind",
            ),
            models.UniqueConstraint(
                fields=["document"], condition=models.Q(is_reference=True), name="one_reference"
            ),
        ]

    @property
    def is_reviewed(self) -> bool:
        return self.reviewed_revision == self.revision


class Mention(models.Model):
    # The unique constraint's index serves look-ups by set. A label has none, here or in a
    # decision: SQLite would take it instead, and read all of the label's rows for each set.
    annotation_set = models.ForeignKey(
        AnnotationSet, models.CASCADE, related_name="mentions", db_index=False
    )
    brat_id = models.CharField(max_length=limits.LABEL_CHARACTERS)
    label = models.ForeignKey(Label, models.RESTRICT, related_name="+", db_index=False)
    fragments = models.JSONField()  # [[start, end], …]: half-open, code points, in listed order
    flag = models.TextField(blank=True)  # why a person should check its offsets
    has_gap = models.BooleanField(db_default=False)  # more than blanks lie between its fragments
    phrase = models.TextField(blank=True, db_default="")  # its words, as equal ones are spelled

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["annotation_set", "brat_id"], name="one_mention_an_id")
        ]
        indexes = [models.Index(fields=["phrase"], name="by_phrase")]


def has_gap(text: str, fragments: Fragments) -> bool:
    return len(fragments) > 1 and len(components(text, fragments)) > 1


def phrase_in(text: str, fragments: Fragments) -> str:
    return phrase_of(words_at(text, sorted(fragments)))


class Verdict(models.TextChoices):
    ACCEPTED = "accepted"
    CHANGED = "changed"
    REJECTED = "rejected"


class Decision(models.Model):
    """What a person made of a suggestion. It names the span, so that it outlives retraining."""

    annotation_set = models.ForeignKey(AnnotationSet, models.CASCADE, related_name="decisions")
    label = models.ForeignKey(Label, models.RESTRICT, related_name="+", db_index=False)
    fragments = models.JSONField()  # in the one spelling of `ml.mentions.tidy`
    verdict = models.CharField(max_length=10, choices=Verdict)
    in_bulk = models.BooleanField(default=False)
    # Else it is an annotation of their own that they changed or removed.
    was_suggested = models.BooleanField(db_default=True, default=True)
    decided_at = models.DateTimeField(auto_now=True)


class EditLog(models.Model):
    """An edit as it was applied. Rows are only ever added."""

    annotation_set = models.ForeignKey(AnnotationSet, models.CASCADE, related_name="edits")
    # Nobody's if it only says what a set began with, when that was loaded or copied.
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    edit_id = models.UUIDField()
    revision = models.PositiveIntegerField()  # that it led to
    operations = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["annotation_set", "edit_id"], name="an_edit_applies_once"
            )
        ]
