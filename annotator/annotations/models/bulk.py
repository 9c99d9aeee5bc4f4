"""What a bulk change did, left out and took back."""

from django.db import models
from django.db.models.functions import Now

from annotator.accounts.models import User
from annotator.corpus.models import Document, Label, Project


class BulkKind(models.TextChoices):
    LABELLING = "labelling"
    RECODING = "recoding"
    CHANGE = "change"  # of the mentions that a search found


class BulkChange(models.Model):
    id = models.UUIDField(primary_key=True)
    project = models.ForeignKey(Project, models.CASCADE, related_name="bulk_changes")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=20, choices=BulkKind)
    # What it is listed as. A labelling has a phrase and a label, and a recoding a term. A change
    # has its title as the term, and a label if it relabels.
    phrase = models.TextField(blank=True)
    label = models.ForeignKey(Label, models.CASCADE, null=True, related_name="+")
    term = models.TextField(blank=True)
    was_undone = models.BooleanField(default=False)  # an undo has been asked for
    created_at = models.DateTimeField(db_default=Now())


class BulkOutcome(models.TextChoices):
    """In the order in which a report lists them."""

    BLOCKED = "blocked"  # an undo could not reach it, and may later
    KEPT = "kept"  # an undo left it, since it has been changed again
    SKIPPED = "skipped"
    CHANGED = "changed"
    UNDONE = "undone"


class BulkItem(models.Model):
    """One mention of a bulk change."""

    change = models.ForeignKey(BulkChange, models.CASCADE, related_name="items", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    outcome = models.CharField(max_length=10, choices=BulkOutcome)
    reason = models.TextField(blank=True)  # why it was skipped, blocked or kept
    fragments = models.JSONField()
    set_id = models.BigIntegerField(null=True)  # of the set that it was changed in
    mention = models.TextField(blank=True)  # its id there
    is_added = models.BooleanField(default=False)  # with the change's label
    is_removed = models.BooleanField(default=False, db_default=False)
    former = models.JSONField(null=True)  # its [label's id, flag], if it was relabelled or removed
    # If accepted work was reopened: its [guideline's version, digest of its content afterwards].
    reopened = models.JSONField(null=True)
    was_negative = models.BooleanField(default=False)  # the work was accepted with no mention
    # The fields of each detail that changed.
    before = models.JSONField(default=list)
    after = models.JSONField(default=list)

    class Meta:
        indexes = [models.Index(fields=["change", "outcome", "document"], name="items_of_a_change")]
