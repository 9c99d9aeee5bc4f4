"""Giving many mentions a code at once, as a bulk change."""

import uuid
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from django.db.models import Q

from annotator.accounts.models import Role, User
from annotator.annotations.access import visible_sets
from annotator.annotations.content import Content
from annotator.annotations.models import BulkChange, BulkKind, DetailKind, phrase_in
from annotator.coding.branches import branches_of
from annotator.coding.codes import Code, code_of
from annotator.coding.models import Binding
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
    new = checked_code(terminology, code, branches.get(label.name, "") if label else "")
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
        codes = _codes_in(content, terminology)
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

    return _carry_out(change, asked, plan)


def code_phrases(
    *, id_: uuid.UUID, user: User, binding: Binding, wanted: Mapping[str, Sequence[str]]
) -> tuple[Progress, bool]:
    """As `recode`, but give the uncoded mentions of each of many phrases that phrase's codes."""
    project, terminology = binding.label.project, binding.terminology
    checked = {
        x: checked_code(terminology, x, binding.branch) for x in set().union(*wanted.values())
    }
    if any(NO_CONCEPT in codes and len(set(codes)) > 1 for codes in wanted.values()):
        raise UserError(f"“{NO_CONCEPT_TERM}” can't stand beside a code.")
    term = " + ".join(x.term for x in checked.values()) if len(wanted) == 1 else ""
    change = open_change(id_, project=project, user=user, kind=BulkKind.RECODING, term=term)
    handled = set(change.items.values_list("document", "mention"))
    condition = Q(label=binding.label, phrase__in=list(wanted)) & visible_sets(user, Role.REVIEWER)
    asked: dict[int, list[Wish]] = defaultdict(list)
    for place in places(project, terminology, condition):
        if not place.codes and (place.document, place.brat_id) not in handled:
            asked[place.document].append(Wish(place.fragments, place.brat_id))

    def plan(document: Document, content: Content) -> list[Wish]:
        ids = {x.mention for x in asked[document.pk]} - _codes_in(content, terminology).keys()
        wishes = []
        for mention in content.mentions:
            own = wanted.get(phrase_in(document.text, mention.fragments), ())
            if own and mention.id in ids and mention.label == binding.label.name:
                new = dict.fromkeys(checked[code] for code in own)
                details = [Detail("code", mention.id, x.name, "", x.term, x.release) for x in new]
                wishes.append(Wish(mention.fragments, mention.id, details))
        return wishes

    return _carry_out(change, asked, plan)


def _codes_in(content: Content, terminology: Terminology) -> dict[str, list[Detail]]:
    """By mention."""
    codes, prefix = defaultdict(list), f"{terminology.name}:".casefold()
    for detail in content.attached_details:
        if detail.kind == DetailKind.CODE and detail.name.casefold().startswith(prefix):
            codes[detail.mention].append(detail)
    return codes


def _carry_out(
    change: BulkChange,
    asked: Mapping[int, list[Wish]],
    plan: Callable[[Document, Content], list[Wish]],
) -> tuple[Progress, bool]:
    done = [change_document(change, pk, plan, asked[pk]) for pk in list(asked)[:AT_ONCE]]
    progress = Progress(sum(x.changed for x in done), sum(x.kept for x in done))
    return progress, len(asked) <= AT_ONCE or not any(progress)


def checked_code(terminology: Terminology, code: str, branch: str) -> Code:
    if code == NO_CONCEPT:
        return code_of(terminology, code, NO_CONCEPT_TERM)
    whole = StoredNames().whole_code(terminology, code)
    concept = Composer(terminology).usable(whole, branch)
    return code_of(terminology, concept.code, concept.term)
