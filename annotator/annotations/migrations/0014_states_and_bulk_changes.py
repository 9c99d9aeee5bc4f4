"""Store each document's state and what its reviewers have seen, and join the bulk changes."""

from datetime import timedelta
from typing import Any

from django.db import migrations
from django.db.models import Count, Exists, F, Min, OuterRef, Q


def note_reviews(apps: Any, _: Any) -> None:
    """Reviewers had taken in whatever was finished by the time that their set names."""
    sets = apps.get_model("editing", "AnnotationSet").objects
    review = sets.filter(document=OuterRef("document"), kind="review")
    readings = sets.exclude(kind="review")
    seen = readings.filter(Exists(review.filter(reviewed_at__gte=OuterRef("changed_at"))))
    seen.exclude(status="open").update(reviewed_revision=F("revision"))
    for work in readings.filter(Exists(review), reviewed_revision=None):
        reviewers = sets.get(document=work.document_id, kind="review")
        then, begun = reviewers.reviewed_at, reviewers.edits.aggregate(at=Min("created_at"))["at"]
        if begun and then <= begun - timedelta(seconds=1):
            continue  # a correction of one side was dated back, to say that it saw no other
        status, revision = "open", None
        for edit in work.edits.filter(created_at__lte=then).order_by("revision"):
            said = (x["status"] for x in edit.operations if x["kind"] == "set_status")
            status, revision = [status, *said][-1], edit.revision
        if status != "open":
            sets.filter(pk=work.pk).update(reviewed_revision=revision)


def store_states(apps: Any, _: Any) -> None:
    documents = apps.get_model("corpus", "Document").objects
    leases = apps.get_model("editing", "Lease").objects
    sets = apps.get_model("editing", "AnnotationSet").objects.filter(document=OuterRef("pk"))
    leases.filter(hold="done").delete()
    documents.exclude(status="open").update(state=F("status"))
    documents.filter(Exists(sets.filter(kind="own")), status="open").update(state="in_progress")
    done = sets.exclude(kind="review").filter(
        ~Q(status="open") | Q(reviewed_revision__isnull=False)
    )
    two_done = done.values("document").annotate(readings=Count("id")).filter(readings__gt=1)
    assigned = leases.filter(document=OuterRef("pk"), hold="assigned")
    awaited = documents.filter(Exists(done), ~Exists(two_done) | Exists(assigned), is_doubled=True)
    awaited.update(state="awaiting_second")
    documents.filter(is_disputed=True).update(state="disputed")


def join_bulk_changes(apps: Any, editor: Any) -> None:
    changes, items = (apps.get_model("editing", x).objects for x in ("BulkChange", "BulkItem"))
    for app, kind, listed_as in (
        ("finding", "labelling", ("phrase", "label_id")),
        ("coding", "recoding", ("term",)),
    ):
        for old in apps.get_model(app, kind).objects.all():
            same = ("id", "project_id", "user_id", "created_at", *listed_as)
            change = changes.create(kind=kind, **{name: getattr(old, name) for name in same})
            made = (_item(apps, old, row) for row in old.made.order_by("id"))
            items.bulk_create(
                (items.model(change=change, outcome="changed", **x) for x in made if x), 500
            )
    if editor.connection.vendor == "postgresql":  # a restore alters these tables before it commits
        editor.connection.check_constraints()


def _item(apps: Any, old: Any, row: Any) -> dict[str, Any] | None:
    """None if the mention is in no set that its maker has edited, and leaves nothing to undo."""
    mentions = apps.get_model("editing", "Mention").objects.filter(
        annotation_set__document=row.document_id,
        annotation_set__edits__user=old.user_id,
        brat_id=row.brat_id,
    )
    if (mention := mentions.order_by("-annotation_set__is_reference").first()) is None:
        return None
    item = {
        "document_id": row.document_id,
        "set_id": mention.annotation_set_id,
        "mention": row.brat_id,
    }
    if not hasattr(row, "after"):
        added = {"is_added": True, "was_negative": _was_negative(mention)}
        return item | {"fragments": row.fragments} | added
    before, after = ({name: said for name, *said in codes} for codes in (row.before, row.after))
    names = [name for name in before | after if before.get(name) != after.get(name)]
    details = {
        when: [["code", row.brat_id, name, "", *codes.get(name, (None, ""))] for name in names]
        for when, codes in (("before", before), ("after", after))
    }
    return item | {"fragments": mention.fragments} | details


def _was_negative(mention: Any) -> bool:
    """Whether its set was accepted with no mention when this one was added, and is so still."""
    work, earlier, is_added = mention.annotation_set, set[str](), False
    for operation in (x for edit in work.edits.order_by("revision") for x in edit.operations):
        is_added |= operation["kind"] == "add" and operation["id"] == mention.brat_id
        if is_added and operation["kind"] == "set_status":
            return False
        if not is_added and operation["kind"] in ("add", "remove"):
            earlier ^= {operation["id"]}
    return bool(work.status == "accepted" and not earlier)


class Migration(migrations.Migration):
    dependencies = [
        ("editing", "0013_fill_details"),
        ("coding", "0002_when_and_what"),
        ("finding", "0001_initial"),
    ]
    operations = [
        migrations.RunPython(note_reviews),
        migrations.RunPython(store_states),
        migrations.RunPython(join_bulk_changes),
    ]
