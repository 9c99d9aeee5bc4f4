"""Deleting a label, with its mentions in everyone's work."""

from collections import defaultdict

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotator.accounts.models import User
from annotator.annotations.detail_rows import details_by_set
from annotator.annotations.detail_rules import scheme_operation
from annotator.annotations.leases import note_work
from annotator.annotations.locks import lock_all_work
from annotator.annotations.models import AnnotationSet, Decision, Mention, SetKind
from annotator.corpus.models import Label, Status
from annotator.projects.labels import refresh, replace_label
from annotator.projects.naming import names_of
from annotator.scheme.changing import note
from annotator.scheme.rewriting import (
    DETAIL_MODELS,
    Operations,
    batches,
    disputed_among,
    log_change,
    sets_with,
    store,
    update_states,
)
from annotator.scheme.usage import Usage, usage_of
from annotator.wording import count


def label_usage(label: Label) -> Usage:
    reopened = _emptied(label).values("document").distinct().count()
    usage = usage_of([Mention.objects.filter(label=label)])
    return usage._replace(reopened=reopened, details=_count_details(label))


@transaction.atomic
def delete_label(*, label: Label, user: User | None) -> None:
    """Accepted work that is left with no mention is reopened, or it would be a true negative."""
    project = label.project
    lock_all_work(project)
    project.refresh_from_db()
    refresh(label)
    text, mentions = f"Deleted the label “{label.name}”", Mention.objects.filter(label=label)
    decisions, emptied = (
        Decision.objects.filter(label=label),
        list(_emptied(label).only("document")),
    )
    leaving = defaultdict(list)
    for pk, id_ in mentions.order_by("id").values_list("annotation_set", "brat_id"):
        leaving[pk].append(id_)
    operations: dict[int, Operations] = {
        pk: [scheme_operation(text, []), *({"kind": "remove", "id": x} for x in leaving[pk])]
        for pk in sets_with([decisions]) | leaving.keys()
    }
    for some in batches(operations):
        details = details_by_set(some)
        store(project, details, {pk: details[pk] for pk in some if details[pk]}, leaving)
    mentions.delete()
    decisions.delete()
    for work in emptied:
        operations[work.pk].append({"kind": "set_status", "status": Status.OPEN.value})
    log_change(user, operations)
    _reopen([work.pk for work in emptied])
    project.deleted_labels += [{"ids": [label.pk, *label.merged_ids], "names": names_of(label)}]
    project.save(update_fields=["deleted_labels"])
    replace_label(project, label.name, None)
    label.delete()
    reopened = {work.document_id for work in emptied}
    update_states(project, reopened | disputed_among(project, operations))
    said = f"{text}, which reopened {count(len(reopened), 'document')}" if reopened else text
    note(project, user, said)


def _count_details(label: Label) -> int:
    """Count the details that are about the label's mentions, or point at them."""
    total = 0
    for model in DETAIL_MODELS.values():
        if ends := [end for end in ("mention", "other") if hasattr(model, end)]:
            at_an_end = Q(*((f"{end}__label", label) for end in ends), _connector=Q.OR)
            total += model._default_manager.filter(at_an_end).count()
    return total


def _emptied(label: Label) -> QuerySet[AnnotationSet]:
    """The accepted sets whose mentions all have this label."""
    own = Mention.objects.filter(annotation_set=OuterRef("pk"))
    sets = AnnotationSet.objects.filter(document__project=label.project, status=Status.ACCEPTED)
    return sets.filter(Exists(own), ~Exists(own.exclude(label=label)))


def _reopen(set_ids: list[int]) -> None:
    for some in batches(set_ids):
        sets = AnnotationSet.objects.filter(pk__in=some)
        sets.update(status=Status.OPEN)
        for work in sets.filter(kind=SetKind.OWN).select_related("document", "annotator"):
            assert work.annotator
            note_work(document=work.document, user=work.annotator, status=Status.OPEN)
