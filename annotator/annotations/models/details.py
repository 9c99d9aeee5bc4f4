"""What is said about mentions. `annotations.detail_rows` reads and writes these rows.

They go with their set. A mention's are detached before it is removed, so no key to one cascades.
"""

import re

from django.db import models

from annotator.annotations.models.sets import AnnotationSet, Mention
from annotator.corpus.models import AttributeType, FieldType, RelationType


class DetailKind(models.TextChoices):
    """The kinds that an edit can set."""

    ATTRIBUTE = "attribute"
    NOTE = "note"
    RELATION = "relation"
    QUESTION = "question"
    CODE = "code"
    EVENT = "event"
    ARGUMENT = "argument"
    EQUIVALENCE = "equivalence"
    FIELD = "field"
    FIELD_LINK = "field_link"


class DetailRow(models.Model):
    annotation_set = models.ForeignKey(
        AnnotationSet, models.CASCADE, related_name="+", db_index=False
    )
    position = models.PositiveIntegerField()  # among all of the set's details

    class Meta:
        abstract = True
        constraints = [
            models.UniqueConstraint(
                fields=["annotation_set", "position"], name="one_%(class)s_a_position"
            )
        ]


class FieldValue(DetailRow):
    type = models.ForeignKey(FieldType, models.DO_NOTHING, related_name="+", db_index=False)
    value = models.TextField(blank=True)  # blank if a person has emptied what metadata filled


class OfMention(DetailRow):
    mention = models.ForeignKey(Mention, models.DO_NOTHING, related_name="%(class)ss")

    class Meta(DetailRow.Meta):
        abstract = True


class Event(OfMention):
    """Its mention is its trigger, whose label is its type. A trigger may have several."""

    brat_id = models.TextField()


class OfMentionOrEvent(OfMention):
    # Null for the mention itself, which stands for its first event too.
    event = models.ForeignKey(Event, models.DO_NOTHING, null=True, related_name="%(class)ss")

    class Meta(DetailRow.Meta):
        abstract = True


class Link(OfMentionOrEvent):
    other = models.ForeignKey(Mention, models.DO_NOTHING, related_name="incoming_%(class)ss")
    other_event = models.ForeignKey(Event, models.DO_NOTHING, null=True, related_name="+")

    class Meta(DetailRow.Meta):
        abstract = True


class EventArgument(Link):
    role = models.TextField()


def in_role(name: str) -> models.Q:
    """The condition on arguments. brat numbers a role that is repeated: Theme2 is a Theme."""
    return models.Q(role__startswith=name, role__regex=rf"^{re.escape(name)}[0-9]*$")


class Relation(Link):
    type = models.ForeignKey(RelationType, models.DO_NOTHING, related_name="+", db_index=False)


class FieldLink(OfMentionOrEvent):
    """A relation whose target is a field of the document."""

    type = models.ForeignKey(RelationType, models.DO_NOTHING, related_name="+", db_index=False)
    field = models.ForeignKey(FieldType, models.DO_NOTHING, related_name="+", db_index=False)


class Equivalence(OfMentionOrEvent):
    """One member of a group whose mentions mean the same."""

    type = models.ForeignKey(RelationType, models.DO_NOTHING, related_name="+", db_index=False)
    number = models.PositiveIntegerField()  # of the group, within its set


class Attribute(OfMentionOrEvent):
    type = models.ForeignKey(AttributeType, models.DO_NOTHING, related_name="+", db_index=False)
    value = models.TextField(blank=True)  # blank for a flag


class Note(OfMentionOrEvent):
    name = models.TextField()
    text = models.TextField(blank=True)


class Question(OfMention):
    text = models.TextField(blank=True)


class Coding(OfMentionOrEvent):
    """It names its terminology, which may be loaded later or removed, and has no key to it."""

    terminology = models.TextField()
    code = models.TextField()
    term = models.TextField(blank=True)
    release = models.TextField(blank=True)  # blank if it is not known
