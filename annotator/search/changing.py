"""Doing one thing to many mentions that a search has found, as a bulk change."""

import uuid
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from django.db.models import QuerySet

from annotator.accounts.models import User
from annotator.annotations.access import may_review
from annotator.annotations.content import Content
from annotator.annotations.models import BulkKind, Mention, SetKind
from annotator.coding.branches import branches_of, labels_closed_to
from annotator.coding.recoding import checked_code
from annotator.corpus.models import AttributeType, Document, Label, Project
from annotator.editing.bulk import AT_ONCE, Progress, Wish, change_document, open_change
from annotator.editing.relabelling import misfits
from annotator.editing.scheme_rules import SchemeRules
from annotator.errors import UserError
from annotator.formats.limits import NOTE_CHARACTERS
from annotator.formats.records import Detail, FileMention
from annotator.projects.scheme import default_attributes
from annotator.terminology.hierarchy import Hierarchy
from annotator.terminology.models import Terminology
from ml.mentions import as_fragments, components

Key = tuple[int, str]  # a document's id, and a mention's
_LOADED = "It came with a file, so only a reviewer changes it in bulk."


@dataclass
class Found:
    """A mention as it is under the document's lock."""

    mention: FileMention
    details: list[Detail]  # of it, and those that point at it
    twins: set[str]  # the labels on the same words, to which a relabelling adds
    labels: dict[str, str]  # of the document's mentions, by id

    def wish(self, details: Sequence[Detail] = (), **more: Any) -> Wish:
        return Wish(self.mention.fragments, self.mention.id, details, **more)

    def own(self, kind: str) -> list[Detail]:
        return [x for x in self.details if x[:2] == (kind, self.mention.id) and not x.event]


class Action(NamedTuple):
    title: str
    wish: Callable[[Found], Wish | None]  # None where it is so already
    label: Label | None = None


def relabelling(label: Label) -> Action:
    """A mention that would lose more than a default attribute is skipped."""
    rules, defaults = SchemeRules(label.project), default_attributes(label)
    closed = cache(lambda name: labels_closed_to(label.project, [name]).get(name, ()))

    def is_needless(x: Detail) -> bool:
        type_ = rules.names.attributes.get(x.name) if x.kind == "attribute" else None
        return x.kind == "event" or bool(type_ and type_.default == x.value)

    def wish(found: Found) -> Wish | None:
        id_ = found.mention.id
        if found.mention.label == label.name:
            return None
        if label.name in found.twins:
            return found.wish(obstacle=f"Its words are labelled {label.name} too.")
        unfit = misfits(rules, found.details, found.labels, id_, label.name)
        for detail, fault in unfit.items():
            if not is_needless(detail) or sum(x.kind == "event" for x in unfit) > 1:
                return found.wish(obstacle=f"{fault} Take that away first.")
        for code in (x for x in found.own("code") if label.name in closed(x.name)):
            term = code.value or code.name
            return found.wish(obstacle=f"“{term}” is outside the branch of {label.name}.")
        found.twins.add(label.name)
        found.labels[id_] = label.name
        given = {x.name for x in found.own("attribute")}
        details = [x._replace(value=None) for x in unfit]
        details += [x._replace(mention=id_) for x in defaults if x.name not in given]
        return found.wish(details, relabels=True)

    return Action(f"Relabelled as {label.name}", wish, label)


def setting_attribute(type_: AttributeType, value: str | None) -> Action:
    """With None for the value, the attribute is taken away."""
    rules, wanted = SchemeRules(type_.project), Detail("attribute", "", type_.name, "", value)
    if value is not None and (fault := rules.fault_in_type(wanted, "")):
        raise UserError(fault)

    def wish(found: Found) -> Wish | None:
        if next((x.value for x in found.own("attribute") if x.name == type_.name), None) == value:
            return None
        if value is not None and (fault := rules.fault_in_ends(wanted, found.mention.label, "")):
            return found.wish(obstacle=fault)
        return found.wish([wanted._replace(mention=found.mention.id)])

    said = f"{type_.name}: {value}" if value else type_.name
    return Action(f"Took away {said}" if value is None else f"Set {said}", wish)


def coding(project: Project, terminology: Terminology, code: str) -> Action:
    """It takes the place of the mention's other codes of this terminology."""
    new, hierarchy = checked_code(terminology, code, ""), Hierarchy(terminology)
    branches, prefix = branches_of(project, terminology), f"{terminology.name}:".casefold()
    closed = {label for label, branch in branches.items() if hierarchy.is_outside(new.code, branch)}

    def wish(found: Found) -> Wish | None:
        id_, label = found.mention[:2]
        codes = (x for x in found.own("code") if x.name.casefold().startswith(prefix))
        had = {x.name.partition(":")[2]: x for x in codes}
        if had.keys() == {new.code}:
            return None
        if label in closed:
            return found.wish(obstacle=f"“{new.term}” is outside the branch of {label}.")
        details = [x._replace(value=None) for own, x in had.items() if own != new.code]
        if new.code not in had:
            details.append(Detail("code", id_, new.name, "", new.term, new.release))
        return found.wish(details)

    return Action(f"Coded as {new.term}", wish)


def removing() -> Action:
    return Action("Removed", lambda found: found.wish(removes=True))


def sending_back(question: str) -> Action:
    """The mention gets the question, and its document is reopened."""
    question = " ".join(question.split())

    def wish(found: Found) -> Wish:
        earlier = next((x.value or "" for x in found.own("question")), "")
        joined = earlier if question in earlier else " / ".join(filter(None, (earlier, question)))
        asked = Detail("question", found.mention.id, "", "", joined[:NOTE_CHARACTERS])
        return found.wish([asked], reopens=True)

    return Action("Sent back", wish)


def change_mentions(
    mentions: QuerySet[Mention],
    action: Action,
    *,
    id_: uuid.UUID,
    project: Project,
    user: User,
    after: int = 0,
    only: Collection[Key] | None = None,
    without: Collection[Key] = (),
) -> tuple[Progress, int | None]:
    """Change those in the next documents. Return the id to go on `after`, or None at the end."""
    listed_as = {"term": action.title, "label": action.label}
    change = open_change(id_, project=project, user=user, kind=BulkKind.CHANGE, **listed_as)
    due = mentions.filter(annotation_set__document__gt=after)
    if only is not None:
        due = due.filter(annotation_set__document__in={pk for pk, _ in only})
    by_document = due.order_by("annotation_set__document")
    ids = list(by_document.values_list("annotation_set__document", flat=True).distinct()[:AT_ONCE])
    handled = {*change.items.filter(document__in=ids).values_list("document", "mention"), *without}
    asked: dict[int, list[Wish]] = defaultdict(list)
    seen, reviews = {}, may_review(user, project)
    for pk, kind, brat_id, label, pairs in due.filter(annotation_set__document__in=ids).values_list(
        "annotation_set__document", "annotation_set__kind", "brat_id", "label__name", "fragments"
    ):
        if (pk, brat_id) not in handled and (only is None or (pk, brat_id) in only):
            obstacle = "" if reviews or kind == SetKind.OWN else _LOADED
            asked[pk].append(Wish(as_fragments(pairs), brat_id, obstacle=obstacle))
            seen[pk, brat_id] = label, as_fragments(pairs)

    def plan(document: Document, content: Content) -> list[Wish]:
        now, wishes = _found_in(document.text, content), []
        for one in asked[document.pk]:
            found = now.get(one.mention)
            if one.obstacle:
                wishes.append(one)
            elif found is None or found.mention[1:3] != seen[document.pk, one.mention]:
                wishes.append(one._replace(obstacle="It has just been changed."))
            elif wish := action.wish(found):
                wishes.append(wish)
        return wishes

    done = [change_document(change, pk, plan, some) for pk, some in asked.items()]
    progress = Progress(sum(x.changed for x in done), sum(x.kept for x in done))
    return progress, ids[-1] if len(ids) == AT_ONCE else None


def _found_in(text: str, content: Content) -> dict[str, Found]:
    labels, twins, found = {x.id: x.label for x in content.mentions}, defaultdict(set), {}
    for mention in content.mentions:
        twins[words := components(text, mention.fragments)].add(mention.label)
        found[mention.id] = Found(mention, [], twins[words], labels)
    for detail in content.attached_details:
        for id_ in {detail.mention, detail.other} - {""}:
            found[id_].details.append(detail)
    return found
