"""Giving many mentions a code at once, as a bulk change."""

import uuid
from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Q

from annotator.accounts.models import Role, User
from annotator.annotations.access import visible_sets
from annotator.annotations.content import Content
from annotator.annotations.models import BulkKind, DetailKind, phrase_in
from annotator.coding.branches import branches_of
from annotator.coding.codes import Code, code_of
from annotator.coding.review import places
from annotator.corpus.models import Document, Label, Project
from annotator.editing.bulk import AT_ONCE, Progress, Wish, change_document, open_change
from annotator.editing.stored_names import StoredNames
from annotator.errors import UserError
from annotator.formats.records import NO_CONCEPT_TERM, Detail
from annotator.terminology.composing import Composer
from annotator.terminology.hierarchy import Hierarchy
from annotator.terminology.models import Terminology
from ml.mentions import NO_CONCEPT


def recode(
    *,
    id_: uuid.UUID,
    project: Project,
    user: User,
    terminology: Terminology,
    code: str,
    label: Label | None = None,
    phrase: str | None = None,
    overwrite: bool = False,
    replacing: str | None = None,
) -> tuple[Progress, bool]:
    """Recode some documents' mentions, and say whether those were the last.

    They are the uncoded mentions of a label with a phrase, or with `overwrite` all of them. Or else
    they are the mentions that have the code `replacing`, which keep their other codes. Those
    whose label has a branch without the new code are skipped.
    """
    if (replacing is None) == (label is None or phrase is None):
        raise UserError("Give either a label and a phrase, or the code to replace.")
    branches = branches_of(project, terminology)
    new = _checked(terminology, code, branches.get(label.name, "") if label else "")
    code, hierarchy = new.code, Hierarchy(terminology)
    closed = {x for x in branches if not label and hierarchy.is_outside(code, branches[x])}

    def is_due(codes: Sequence[str]) -> bool:
        if replacing is not None:
            return replacing in codes and replacing != code
        return not codes or (overwrite and set(codes) != {code})

    change = open_change(id_, project=project, user=user, kind=BulkKind.RECODING, term=new.term)
    handled = set(change.items.values_list("document", "mention"))
    condition = Q() if replacing is not None else Q(label=label, phrase=phrase)
    asked: dict[int, list[Wish]] = defaultdict(list)
    for place in places(project, terminology, condition & visible_sets(user, Role.REVIEWER)):
        if is_due([x.code for x in place.codes]) and (place.document, place.brat_id) not in handled:
            asked[place.document].append(Wish(place.fragments, place.brat_id))

    def plan(document: Document, content: Content) -> list[Wish]:
        """The codes are read again, since someone may have edited the document meanwhile."""
        codes, prefix = defaultdict(list), f"{terminology.name}:".casefold()
        for detail in content.attached_details:
            if detail.kind == DetailKind.CODE and detail.name.casefold().startswith(prefix):
                codes[detail.mention].append(detail)
        ids, wishes = {wish.mention for wish in asked[document.pk]}, []
        for mention in (mention for mention in content.mentions if mention.id in ids):
            had = [(x.name.partition(":")[2], x) for x in codes[mention.id]]
            is_meant = phrase in (None, phrase_in(document.text, mention.fragments))
            if not (is_meant and is_due([own for own, _ in had])):
                continue
            if mention.label in closed:
                obstacle = f"“{new.term}” is outside the branch of {mention.label}."
                wishes.append(Wish(mention.fragments, mention.id, obstacle=obstacle))
            else:
                details = [
                    x._replace(value=None)
                    for own, x in had
                    if own != code and (replacing in (None, own) or own == NO_CONCEPT)
                ]
                is_needless = code == NO_CONCEPT and len(details) < len(had)
                if code not in dict(had) and not is_needless:
                    details.append(Detail("code", mention.id, new.name, "", new.term, new.release))
                wishes.append(Wish(mention.fragments, mention.id, details))
        return wishes

    done = [change_document(change, pk, plan, asked[pk]) for pk in list(asked)[:AT_ONCE]]
    progress = Progress(sum(x.changed for x in done), sum(x.kept for x in done))
    return progress, len(asked) <= AT_ONCE or not any(progress)


def _checked(terminology: Terminology, code: str, branch: str) -> Code:
    if code == NO_CONCEPT:
        return code_of(terminology, code, NO_CONCEPT_TERM)
    whole = StoredNames().whole_code(terminology, code)
    concept = Composer(terminology).usable(whole, branch)
    return code_of(terminology, concept.code, concept.term)
