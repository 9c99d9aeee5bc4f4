"""Carrying a change of the scheme into every set that it concerns.

The caller holds the lock on all work. Plain SQL changes most rows. Only the sets that lose a
detail, in which two may become one, or whose detached details are concerned, are read, in batches.
"""

import json
import uuid
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from django.db import connection
from django.db.models import Exists, F, OuterRef, Q, QuerySet, TextField
from django.db.models.functions import Cast

from annotator.accounts.models import User
from annotator.annotations import models
from annotator.annotations.content import setting
from annotator.annotations.detail_rows import (
    Placed,
    attached,
    detached_as_json,
    details_by_set,
    insert_details,
)
from annotator.annotations.detail_rules import Rule, rewritten, scheme_operation
from annotator.annotations.locks import lock_document
from annotator.annotations.models import AnnotationSet, EditLog, Mention
from annotator.annotations.reference_set import update_state
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.corpus.models import IS_DISPUTED, Project
from annotator.formats.records import Detail

Rows = Sequence[QuerySet[Any]]  # of details or mentions
Operations = list[dict[str, Any]]
_AT_ONCE = 500
DETAIL_MODELS: dict[str, type[models.DetailRow]] = {
    "event": models.Event,
    "argument": models.EventArgument,
    "relation": models.Relation,
    "equivalence": models.Equivalence,
    "attribute": models.Attribute,
    "note": models.Note,
    "question": models.Question,
    "code": models.Coding,
    "field": models.FieldValue,
    "field_link": models.FieldLink,
}


def rewrite(
    project: Project,
    user: User | None,
    text: str,
    rules: Sequence[Rule],
    rows: Rows,
    *,
    rivals: Rows = (),
    updates: Sequence[tuple[QuerySet[Any], Mapping[str, Any]]] = (),
) -> None:
    """Apply the rules, and say `text` in the histories and the audit log.

    `rows` are those that the rules are for, and `rivals` those that they are merged with. `updates`
    do to rows what the rules do. The types have their new names and values already.
    """
    using, detached = sets_with(rows), _with_detached(project, rules)
    to_read = using if any(rule.deletes for rule in rules) else using & sets_with(rivals)
    operations: dict[int, Operations] = {pk: [] for pk in using | _with_past(project, rules, using)}
    for some in batches(to_read | detached):
        label_ids = _label_ids(some) if any(rule.label_ids for rule in rules) else {}
        before, after = details_by_set(some), {}
        for pk in some:
            details = before[pk]
            for rule in rules:
                details = rewritten(details, rule, label_ids.get(pk, {}))
            if details != before[pk]:
                after[pk] = details
                asked = (x for x in details if x.kind == "question" and x not in before[pk])
                operations[pk] = list(map(setting, asked))
        store(project, before, after)
    for some_rows, values in updates:
        some_rows.update(**values)
    change = scheme_operation(text, rules)
    log_change(user, {pk: [change, *own] for pk, own in operations.items()})
    update_states(project, disputed_among(project, operations))
    record(Action.CONFIGURED, user, project, text)


def sets_with(rows: Rows) -> set[int]:
    return {pk for some in rows for pk in some.values_list("annotation_set", flat=True).distinct()}


def batches(ids: Iterable[int]) -> Iterator[list[int]]:
    ordered = sorted(ids)
    return (ordered[start : start + _AT_ONCE] for start in range(0, len(ordered), _AT_ONCE))


def store(
    project: Project,
    before: Mapping[int | None, Sequence[Detail]],
    after: Mapping[int, Sequence[Detail]],
    leaving: Mapping[int, Collection[str]] | None = None,
) -> None:
    """Save these sets' new details. `leaving` has the ids of mentions that are about to go."""
    mentions, stale, new, sets = defaultdict(set), defaultdict(list), [], []
    present = Mention.objects.filter(annotation_set__in=list(after))
    for pk, id_ in present.values_list("annotation_set", "brat_id"):
        mentions[pk].add(id_)
    for pk, details in after.items():
        rows = attached(before[pk], mentions[pk])
        wanted = attached(details, mentions[pk].difference((leaving or {}).get(pk, ())))
        kept = {at for at, x in wanted.items() if rows.get(at) == x}
        if any(x.kind == "event" and at not in kept for at, x in wanted.items()):
            kept.clear()  # an event that moves gets a new row, which the others must name
        for at in rows.keys() - kept:
            stale[rows[at].kind].append((pk, at))
        new += [Placed(pk, at, x) for at, x in wanted.items() if at not in kept]
        sets.append((len(details), detached_as_json(details, wanted), pk))
    with connection.cursor() as cursor:
        for kind, places in stale.items():
            table = DETAIL_MODELS[kind]._meta.db_table
            cursor.executemany(
                f"DELETE FROM {table} WHERE annotation_set_id = %s AND position = %s", places
            )
        cursor.executemany(
            f"UPDATE {AnnotationSet._meta.db_table} "
            "SET detail_count = %s, detached_details = %s WHERE id = %s",
            sets,
        )
    insert_details(project, new)


def log_change(user: User | None, operations: Mapping[int, Operations]) -> None:
    """Give each set a new revision. That is no news to reviewers who had seen the last."""
    for some in batches(operations):
        sets = AnnotationSet.objects.filter(pk__in=some)
        sets.filter(reviewed_revision=F("revision")).update(reviewed_revision=F("revision") + 1)
        sets.update(revision=F("revision") + 1)
        edited = sets.filter(Exists(EditLog.objects.filter(annotation_set=OuterRef("pk"))))
        EditLog.objects.bulk_create(
            EditLog(
                annotation_set_id=pk,
                user=user,
                edit_id=uuid.uuid4(),
                revision=revision,
                operations=operations[pk],
            )
            for pk, revision in edited.values_list("id", "revision")
        )


def disputed_among(project: Project, set_ids: Collection[int]) -> set[int]:
    """The ids of these sets' documents whose readers differ, and may now agree."""
    sets = AnnotationSet.objects.filter(document__in=project.documents.filter(IS_DISPUTED))
    return {document for pk, document in sets.values_list("id", "document") if pk in set_ids}


def update_states(project: Project, document_ids: Iterable[int]) -> None:
    for pk in sorted(document_ids):
        update_state(lock_document(project, pk))


def _naming(rows: QuerySet[Any], column: str, words: Iterable[str]) -> QuerySet[Any]:
    """Those whose JSON has one of these strings. SQLite stores it in ASCII, PostgreSQL doesn't."""
    needles = {json.dumps(word, ensure_ascii=is_so) for word in words for is_so in (True, False)}
    found = Q(*(Q(as_text__contains=needle) for needle in needles), _connector=Q.OR)
    aliased: QuerySet[Any] = rows.alias(as_text=Cast(column, TextField()))
    return aliased.filter(found)


def _words(rules: Iterable[Rule]) -> Iterator[str]:
    """One of these is in each detail that the rules are for. A role may have a number added."""
    for rule in rules:
        word = None if "argument" in rule.kinds else rule.name or rule.value
        yield from [word] if word else rule.kinds


def _with_detached(project: Project, rules: Sequence[Rule]) -> set[int]:
    """Also those with a removed detail of the new name, which must not hide a renamed one."""
    heirs = [rule._replace(name=rule.new_name) for rule in rules if rule.new_name]
    every = [*rules, *heirs]
    sets = AnnotationSet.objects.filter(document__project=project, detail_count__gt=0)
    found = _naming(sets, "detached_details", _words(every)).values_list("id", "detached_details")
    return {
        pk
        for pk, own in found.iterator()
        if any(rule.is_for(Detail(*fields)) for fields in own.values() for rule in every)
    }


def _with_past(project: Project, rules: Sequence[Rule], known: Collection[int]) -> set[int]:
    """The sets whose history has what the rules are for, perhaps under an earlier name."""
    log = EditLog.objects.filter(annotation_set__document__project=project)
    edits = _naming(log, "operations", _words(rules))
    ids = [pk for pk, set_id in edits.values_list("id", "annotation_set") if set_id not in known]
    found = set()
    for some in batches(ids):
        for pk, own in log.filter(pk__in=some).values_list("annotation_set", "operations"):
            details = [Detail(**x["detail"]) for x in own if "detail" in x]
            is_named = any(rule.is_for(detail) for detail in details for rule in rules)
            if is_named or any("rules" in operation for operation in own):
                found.add(pk)
    return found


def _label_ids(set_ids: Collection[int]) -> dict[int, dict[str, int]]:
    """By set and mention. A removed mention has the label that the log gave it last."""
    found: dict[int, dict[str, int]] = defaultdict(dict)
    log = EditLog.objects.filter(annotation_set__in=set_ids).order_by("revision")
    for pk, operations in log.values_list("annotation_set", "operations"):
        found[pk] |= {x["id"]: x["label_id"] for x in operations if {"id", "label_id"} <= x.keys()}
    mentions = Mention.objects.filter(annotation_set__in=set_ids)
    for pk, id_, label_id in mentions.values_list("annotation_set", "brat_id", "label"):
        found[pk][id_] = label_id
    return found
