"""Merging one label into another, in everyone's work."""

from collections import defaultdict
from typing import Any

from django.db import transaction

from annotator.accounts.models import User
from annotator.annotations.content import ids_spoken_of
from annotator.annotations.detail_rows import details_by_set
from annotator.annotations.locks import lock_all_work
from annotator.annotations.models import (
    BulkChange,
    BulkItem,
    BulkOutcome,
    Decision,
    Mention,
    Verdict,
)
from annotator.corpus.models import EventType, Label
from annotator.errors import UserError
from annotator.learning.models import Suggestion
from annotator.projects.labels import inherit_identifying, refresh, replace_label, united
from annotator.projects.naming import Entry, inherit_names, roles_of, set_roles, spell, words_for
from annotator.scheme.changing import note
from annotator.scheme.merged_codes import move_bindings
from annotator.scheme.rewriting import disputed_among, log_change, sets_with, update_states

_AT_ONCE = 500


@transaction.atomic
def merge_labels(*, label: Label, into: Label, user: User) -> None:
    """Move everyone's mentions, decisions and suggestions, and remove `label`."""
    project = label.project
    lock_all_work(project)
    project.refresh_from_db()
    refresh(label, into)
    if label == into:
        raise UserError("Choose another label to merge it into.")
    using = sets_with([Mention.objects.filter(label=label)])
    operation = {"kind": "merge_labels", "label": label.name, "into": into.name}
    log_change(user, {pk: [operation] for pk in using})
    move_bindings(label, into, user)
    _drop_double_mentions(label, into)
    _drop_double_decisions(label, into)
    for model in (Mention, Decision, Suggestion, BulkChange):
        model.objects.filter(label=label).update(label=into)
    inherit_names(into, label)
    inherit_identifying(into, label)
    into.merged_ids += [label.pk, *label.merged_ids]
    into.save()
    unite_roles(label, into)
    replace_label(project, label.name, into.name)
    note(project, user, f"Merged the label “{label.name}” into “{into.name}”")
    label.delete()
    update_states(project, disputed_among(project, using))


def unite_roles(label: Label, into: Label) -> None:
    """A type of event makes the other label one too. A role that only one had is optional."""
    if not (gone := EventType.objects.filter(label=label).first()):
        return
    heir, _ = EventType.objects.get_or_create(label=into)
    roles, others = roles_of(heir), {role.name: role for role in roles_of(gone)}
    for role in roles:
        twin = others.pop(role.name, None)
        role.rest["is_required"] &= bool(twin and twin.rest["is_required"])
        if twin:
            role.rest["takes"] = united(role.rest["takes"], twin.rest["takes"])
            role.rest["is_repeated"] |= twin.rest["is_repeated"]
    for other in others.values():
        role = Entry(rest=other.rest | {"is_required": False})
        for loser in (x for x in roles if other.name in x.former_names):
            loser.former_names.remove(other.name)
        spell(role, other.name, words_for(roles))
        role.former_names += sorted(words_for([other]) - words_for([*roles, role]))
        roles.append(role)
    set_roles(heir, roles)
    heir.save()


def _doubles(model: Any, label: Label, into: Label, *fields: str) -> list[tuple[Any, Any]]:
    """Pair the rows of `label` with those of `into` that have the same set and fragments."""
    own = model.objects.filter(label=label)
    others = model.objects.filter(label=into, annotation_set__in=own.values("annotation_set"))
    columns = ("id", "annotation_set", "fragments", *fields)
    twins = {
        (x.annotation_set, str(x.fragments)): x for x in others.values_list(*columns, named=True)
    }
    pairs = (
        (x, twins.get((x.annotation_set, str(x.fragments))))
        for x in own.values_list(*columns, named=True)
    )
    return [(row, twin) for row, twin in pairs if twin]


def _drop_double_mentions(label: Label, into: Label) -> None:
    """Words that have both labels keep one mention, unless something is said about the other."""
    doubles = _doubles(Mention, label, into, "brat_id", "flag", "annotation_set__document")
    by_set, dropped, heirs = defaultdict(list), [], set()
    for row, twin in doubles:
        by_set[row.annotation_set].append((row, twin))
    set_ids = list(by_set)
    for start in range(0, len(set_ids), _AT_ONCE):
        details = details_by_set(some := set_ids[start : start + _AT_ONCE])
        for pk in some:
            spoken_of = ids_spoken_of(details[pk])
            for row, twin in by_set[pk]:
                if not row.flag and row.brat_id not in spoken_of:
                    dropped.append(row.id)
                    heirs.add((twin.annotation_set__document, twin.brat_id))
    _delete(Mention, dropped)
    # A mention that a labelling added now stands for an earlier one too, which no undo may take.
    undoable = (BulkOutcome.CHANGED, BulkOutcome.BLOCKED)
    added = BulkItem.objects.filter(change__label=into, is_added=True, outcome__in=undoable)
    kept = [item for item in added if (item.document_id, item.mention) in heirs]
    for item in kept:
        item.outcome, item.reason = BulkOutcome.KEPT, "Another mention has been merged into it."
    BulkItem.objects.bulk_update(kept, ["outcome", "reason"], batch_size=_AT_ONCE)


def _drop_double_decisions(label: Label, into: Label) -> None:
    """A span keeps one decision, so that an undo or a restore takes all of it back."""
    doubles = _doubles(Decision, label, into, "verdict")
    _delete(
        Decision, [twin.id if twin.verdict == Verdict.REJECTED else x.id for x, twin in doubles]
    )


def _delete(model: type[Mention | Decision], ids: list[int]) -> None:
    for start in range(0, len(ids), _AT_ONCE):
        model.objects.filter(pk__in=ids[start : start + _AT_ONCE]).delete()
