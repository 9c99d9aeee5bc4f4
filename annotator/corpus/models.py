"""Projects and what has been loaded into them."""

import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NotRequired, TypedDict, TypeVar

from django.conf import settings
from django.db import models
from django.db.models.functions import Now

from annotator.database.rows import select_rows
from annotator.formats import limits

if TYPE_CHECKING:
    from annotator.accounts.models import User


class Projects(models.Manager["Project"]):
    def of(self, user: "User") -> models.QuerySet["Project"]:
        """Those that they are a member of. Administrators are no exception."""
        return self.filter(memberships__user=user)


class Project(models.Model):
    name = models.CharField(max_length=100, unique=True)  # commands find a project by it
    is_demo = models.BooleanField(default=False)
    is_being_deleted = models.BooleanField(db_default=False, default=False)
    guideline = models.TextField(blank=True, default="")
    guideline_version = models.PositiveIntegerField(default=0, db_default=0)  # 0 before the first
    conf_files = models.JSONField(default=dict)  # brat's .conf files as loaded, by file name
    # Each {"ids": […], "names": […]}, as histories and older models know a label that is gone.
    deleted_labels = models.JSONField(default=list, db_default=[])
    # The columns of metadata that are shown although they are headed like a person's identifiers.
    chosen_columns = models.JSONField(default=list)
    withheld_columns = models.JSONField(default=list)  # by a manager, whatever their headings
    double_percent = models.PositiveSmallIntegerField(db_default=0, default=0)  # annotated twice
    blind_percent = models.PositiveSmallIntegerField(default=25)  # of the holdout: no suggestions
    created_at = models.DateTimeField(auto_now_add=True)

    objects = Projects()

    def lock(self) -> None:
        """Until the transaction ends, nobody else adds labels, documents or model versions."""
        Project.objects.select_for_update(no_key=True).get(pk=self.pk)

    def label_ids(self) -> dict[str, int]:
        """By every name that stands for a label."""
        labels = sorted(select_rows(Label, "project_id", self.pk), key=lambda label: label.pk)
        return {name: label.pk for name, label in by_any_name(labels).items()}

    def renamed_labels(self) -> dict[str, str]:
        """Today's name, by former name."""
        labels = self.labels.values_list("name", "former_names")
        return {old: name for name, former in labels for old in former}


class GuidelineVersion(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="guideline_versions")
    number = models.PositiveIntegerField()
    text = models.TextField(blank=True)  # Markdown
    author = models.ForeignKey("team.User", models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="one_guideline_a_number")
        ]


class Named(models.Model):
    """A part of a project's scheme."""

    name = models.CharField(max_length=limits.LABEL_CHARACTERS)  # as it was typed or loaded
    # In brat's files. It is blank where that is the name itself.
    spelling = models.CharField(
        max_length=limits.LABEL_CHARACTERS, blank=True, default="", db_default=""
    )
    # Also those of the types that were merged into it. Models, files, histories and waiting edits
    # may still use them.
    former_names = models.JSONField(default=list, db_default=[])

    class Meta:
        abstract = True


_Named = TypeVar("_Named", bound=Named)


def by_any_name(types: Sequence[_Named]) -> dict[str, _Named]:
    """Index types by name, spelling and former name. A present name goes before the others."""
    others = {name: x for x in types for name in (*x.former_names, x.spelling) if name}
    return others | {x.name: x for x in types}


class Label(Named):
    project = models.ForeignKey(Project, models.CASCADE, related_name="labels")
    short_name = models.CharField(
        max_length=limits.LABEL_CHARACTERS, blank=True, default="", db_default=""
    )
    merged_ids = models.JSONField(default=list, db_default=[])  # of labels, which histories name
    colour = models.CharField(max_length=20)
    key = models.CharField(max_length=1, blank=True)
    # A redacted export replaces its mentions.
    is_identifying = models.BooleanField(default=False, db_default=False)
    patterns = models.JSONField(default=list, db_default=[])  # the names of those that suggest it

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="one_label_a_name"),
            models.UniqueConstraint(
                fields=["project", "key"], condition=~models.Q(key=""), name="one_label_a_key"
            ),
        ]


class Origin(models.TextChoices):
    """Why a project has a type."""

    USUAL = "usual"  # every project begins with it, and it is offered until one is declared
    DECLARED = "declared"  # in an annotation.conf, or in Settings
    USED = "used"  # by annotations, from which it also has its values


class Meaning(models.TextChoices):
    """What an attribute's value says of its finding, whatever the project calls it."""

    NEGATED = "negated"
    UNCERTAIN = "uncertain"
    HYPOTHETICAL = "hypothetical"
    HISTORICAL = "historical"
    SOMEONE_ELSES = "someone_elses"


class AttributeType(Named):
    project = models.ForeignKey(Project, models.CASCADE, related_name="attribute_types")
    origin = models.CharField(max_length=10, choices=Origin)
    applies_to = models.JSONField()  # labels' names, or <ENTITY>, <EVENT> and <ANY>
    values = models.JSONField()  # "" is that of a flag, which is only on or off
    # By value, any of: its "key", a letter that is pressed with Shift; its "meaning"; and, as a
    # type has them, its "spelling" and "former_names"; and the "flags" that were merged into it.
    # `projects.options` fills in a key or a meaning that is missing.
    options = models.JSONField(default=dict, db_default={})
    # The value that the editor gives a new mention.
    default = models.TextField(null=True)  # noqa: DJ001 ("" is a flag that is on)
    is_required = models.BooleanField(default=False, db_default=False)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="one_attribute_type_a_name")
        ]


class RelationType(Named):
    """Of relations, and of equivalences."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="relation_types")
    origin = models.CharField(max_length=10, choices=Origin)
    is_equivalence = models.BooleanField(default=False)
    sources = models.JSONField()  # as an attribute's `applies_to`
    targets = models.JSONField()
    target_fields = models.JSONField(default=list, db_default=[])  # the names of document fields
    is_required = models.BooleanField(default=False, db_default=False)  # of each of its sources

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="one_relation_type_a_name")
        ]


class EventType(models.Model):
    """Makes a label's mentions the triggers of events."""

    label = models.OneToOneField(Label, models.CASCADE, primary_key=True, related_name="event_type")
    roles = models.JSONField(default=list)  # each an `EventRole`


class EventRole(TypedDict):
    name: str
    takes: list[str]  # as an attribute's `applies_to`
    is_required: bool
    is_repeated: bool
    spelling: NotRequired[str]
    former_names: NotRequired[list[str]]
    is_learned: NotRequired[bool]  # from files, so `takes` grows with further ones


class FieldType(Named):
    """Something that is said of a whole document, such as its suspect drug."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="field_types")
    values = models.JSONField(default=list)  # none for free text
    options = models.JSONField(default=dict, db_default={})  # by value, as an attribute's
    is_required = models.BooleanField(default=False)
    # The column of metadata that fills it, until a person gives it a value.
    column = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="one_field_type_a_name")
        ]


class Split(models.TextChoices):
    TRAIN = "train"
    HOLDOUT = "holdout"


class Status(models.TextChoices):
    OPEN = "open"
    ACCEPTED = "accepted"  # with no mention, a true negative
    SKIPPED = "skipped"


class DocumentState(models.TextChoices):
    """How far a document has come. `annotations.state` decides it."""

    UNREAD = "unread"
    IN_PROGRESS = "in_progress"
    AWAITING_SECOND = "awaiting_second"  # one reading is finished, and another is promised
    DISPUTED = "disputed"  # it waits for a reviewer
    ACCEPTED = "accepted"
    SKIPPED = "skipped"


IS_DISPUTED = models.Q(state="disputed")
# With the indexes below. SQLite uses a partial index only for its very condition.
WANTS_TWO = models.Q(is_doubled=True) & (
    models.Q(state="unread") | models.Q(state="in_progress") | models.Q(state="awaiting_second")
)


class Document(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="documents")
    name = models.CharField(max_length=limits.NAME_CHARACTERS)  # a relative path, no extension
    text = models.TextField()  # exactly as loaded, and never changed
    text_hash = models.CharField(max_length=64)
    split = models.CharField(max_length=10, choices=Split)
    # The .ann that it came with. Only an export reads it, to keep its ids, order and spelling.
    ann = models.TextField(blank=True)
    ann_as_loaded = models.TextField(blank=True)  # only if `ann` was cleaned, repaired or filtered
    caution = models.TextField(blank=True, db_default="")  # what its text lost on being loaded
    first_free_number = models.PositiveIntegerField(default=1)  # for new mentions' ids
    # Several people annotate it, and none's work is the reference until they agree or it is judged.
    is_doubled = models.BooleanField(db_default=False, default=False)
    # These follow from its annotation sets and assignments. `status` is that of the reference,
    # which a disputed document may have too.
    state = models.CharField(
        max_length=20, choices=DocumentState, db_default="unread", default=DocumentState.UNREAD
    )
    status = models.CharField(max_length=10, choices=Status, db_default="open", default=Status.OPEN)
    finished_at = models.DateTimeField(db_default=Now())

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="one_document_a_name")
        ]
        indexes = [
            models.Index(fields=["project", "status", "split", "text_hash"], name="at_random"),
            models.Index(fields=["project", "status", "id"], name="in_load_order"),
            models.Index(
                fields=["project", "status", "split", "finished_at", "id"], name="by_finishing"
            ),
            *(
                models.Index(fields=["project", "id"], condition=condition, name=name)
                for name, condition in (("in_dispute", IS_DISPUTED), ("wanting_two", WANTS_TWO))
            ),
        ]


class Metadatum(models.Model):
    """One cell of a table's other columns. As rows, they filter alike on both databases."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="metadata")
    key = models.CharField(max_length=limits.NAME_CHARACTERS)
    value = models.TextField()


class Upload(models.Model):
    """Files that wait, in a folder of their own, between being dropped and being loaded."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    # None for a terminology's.
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="uploads")
    user = models.ForeignKey("team.User", models.CASCADE, related_name="+")
    size = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def folder(self) -> Path:
        return Path(settings.SUTURE_HOME, "uploads", self.id.hex)


class Outcome(models.TextChoices):
    """In the order in which a report lists them."""

    REFUSED = "refused"
    FLAGGED = "flagged"
    REPAIRED = "repaired"
    SKIPPED = "skipped"
    DUPLICATE = "duplicate"
    LOADED = "loaded"


class ReportRow(models.Model):
    job = models.ForeignKey("jobs.Job", models.CASCADE, related_name="report")
    outcome = models.CharField(max_length=10, choices=Outcome)
    source = models.TextField()
    document = models.TextField(blank=True)  # its name
    message = models.TextField(blank=True)


class LoadTrace(models.Model):
    """What a batch of a load changed, so that it can be undone. See `transfer.loading.trace`."""

    job = models.ForeignKey("jobs.Job", models.CASCADE, related_name="traces")
    # One that was there before, and whose earlier cells it may hold. Otherwise it holds no text.
    document = models.ForeignKey(Document, models.CASCADE, null=True, related_name="+")
    changes = models.JSONField()


class LoadedName(models.Model):
    """Of a renamed document: a keyed digest, by which a load knows it again."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="+")
    digest = models.CharField(max_length=64)
