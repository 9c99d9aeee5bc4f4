"""Giving many mentions a code at once, and undoing that. Each document gets an ordinary edit."""

import uuid
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Q

from annotator.accounts.models import User
from annotator.annotations.models import AnnotationSet, DetailKind
from annotator.annotations.selectors import set_for
from annotator.coding.codes import Code, code_of
from annotator.coding.models import Recoded, Recoding
from annotator.coding.review import places
from annotator.corpus.models import Document, Project, Status
from annotator.editing.services import apply_edit, locked
from annotator.errors import UserError
from annotator.formats.records import NO_CONCEPT_TERM
from annotator.terminology.models import Terminology
from ml.mentions import NO_CONCEPT

_AT_ONCE = 100  # documents a request

Codes = tuple[Code, ...]
Change = Callable[[str, Codes], Codes]  # of a mention, by its id


class Progress(NamedTuple):
    changed: int  # mentions
    kept: int  # that are a colleague's unfinished work, or have been changed since
    is_done: bool  # else ask again


def recode(
    *,
    id_: uuid.UUID,
    project: Project,
    user: User,
    terminology: Terminology,
    code: str,
    label: int | None = None,
    phrase: str | None = None,
    overwrite: bool = False,
    replacing: str | None = None,
) -> Progress:
    """The uncoded mentions of a label with a phrase, or with `overwrite` all of them. Or else the
    mentions that have the code `replacing`, which keep their other codes."""
    if (replacing is None) == (label is None or phrase is None):
        raise UserError("Give either a label and a phrase, or the code to replace.")
    new = _checked(terminology, code)

    def change(_: str, codes: Codes) -> Codes:
        if replacing is not None:
            others = tuple(x for x in codes if x.code not in (replacing, code))
            return (*others, new) if any(x.code == replacing != code for x in codes) else codes
        is_so = [x.code for x in codes] == [code]
        return (new,) if not codes or (overwrite and not is_so) else codes

    recoding, _ = Recoding.objects.get_or_create(
        pk=id_, defaults={"project": project, "user": user, "term": new.term}
    )
    if (recoding.project, recoding.user) != (project, user):
        raise UserError("Another recoding has this id.")
    condition = Q() if replacing is not None else Q(label=label, phrase=phrase)
    due = [x for x in places(project, terminology, condition) if change("", x.codes) != x.codes]
    own = defaultdict(list)
    for place in due:
        if place.annotator in (None, user.pk) or place.status == Status.ACCEPTED:
            own[place.document].append(place.brat_id)
    changed = 0
    for document, ids in list(own.items())[:_AT_ONCE]:
        with transaction.atomic():
            made = _edit(locked(project, document), user, terminology.name, ids, change, condition)
            changed += len(
                Recoded.objects.bulk_create(
                    Recoded(recoding=recoding, document_id=document, **x) for x in made
                )
            )
    kept = len(due) - sum(map(len, own.values()))
    return Progress(changed, kept, len(own) <= _AT_ONCE or not changed)


def undo_some(recoding: Recoding) -> Progress:
    """A mention whose codes have been changed since stays as it is."""
    ids = recoding.made.order_by("document").values_list("document", flat=True).distinct()
    changed = kept = 0
    for document in list(ids[:_AT_ONCE]):
        with transaction.atomic():
            rows = recoding.made.filter(document=document)
            made = {row.brat_id: row for row in rows}

            def change(id_: str, codes: Codes, made: dict[str, Recoded] = made) -> Codes:
                before, after = (
                    [Code(*x) for x in xs] for xs in (made[id_].before, made[id_].after)
                )
                return tuple(before) if set(codes) == set(after) else codes

            system = next(iter(made.values())).after[0][0].partition(":")[0]
            undone = len(
                _edit(
                    locked(recoding.project, document),
                    recoding.user,
                    system,
                    list(made),
                    change,
                    Q(),
                )
            )
            changed, kept = changed + undone, kept + len(made) - undone
            rows.delete()
    return Progress(changed, kept, not recoding.made.exists())


def _checked(terminology: Terminology, code: str) -> Code:
    if code == NO_CONCEPT:
        return code_of(terminology, code, NO_CONCEPT_TERM)
    concept = terminology.source.describe(code)
    if concept is None or not concept.active or concept.heading:
        raise UserError(f"{terminology.name} has no active concept {code}.")
    return code_of(terminology, code, concept.term)


def _edit(
    document: Document, user: User, system: str, ids: Sequence[str], change: Change, condition: Q
) -> list[dict[str, Any]]:
    """The codes are read again under the document's lock, since someone may be editing it."""
    work = set_for(document, user)
    if not work.pk or not work.is_reference:
        return []
    made, operations = [], []
    for id_ in work.mentions.filter(condition, brat_id__in=ids).values_list("brat_id", flat=True):
        before = _codes(work, id_, system)
        if (after := change(id_, before)) != before:
            made.append({"brat_id": id_, "before": before, "after": after})
            operations += [_set(id_, code, None) for code in before if code not in after]
            operations += [_set(id_, code, code.term) for code in after if code not in before]
    if operations:
        apply_edit(
            project=document.project,
            document_id=document.pk,
            in_bulk=True,
            user=user,
            edit_id=uuid.uuid4(),
            revision=work.revision,
            operations=operations,
        )
    return made


def _codes(work: AnnotationSet, id_: str, system: str) -> Codes:
    rows = work.detail_edits.filter(
        kind=DetailKind.CODE, mention=id_, name__istartswith=f"{system}:", value__isnull=False
    )
    return tuple(sorted(Code(row.name, row.value or "", row.release) for row in rows))


def _set(id_: str, code: Code, term: str | None) -> dict[str, Any]:
    which = {"kind": DetailKind.CODE.value, "mention": id_, "name": code.name, "other": ""}
    return {"kind": "set_detail", "detail": which | {"value": term, "release": code.release}}
