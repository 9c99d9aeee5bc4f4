"""Holding codes to their labels' branches.

A script that gives a code outside the branch is refused. Where a person's work comes to lie outside
it, because a branch or a label has changed, the code stays and its mention gets a question.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from django.db.models import QuerySet

from annotator.annotations.content import content_of, setting
from annotator.annotations.models import AnnotationSet
from annotator.coding.models import Binding
from annotator.corpus.models import Project, by_any_name
from annotator.editing.operations import Operation
from annotator.editing.validation import details_ever_in
from annotator.errors import UserError
from annotator.formats.limits import NOTE_CHARACTERS
from annotator.formats.records import Detail, holding
from annotator.terminology.hierarchy import Hierarchy
from annotator.terminology.models import Terminology


def branches_of(project: Project, terminology: Terminology) -> dict[str, str]:
    """By name, the branches of those labels that have one."""
    return dict(
        _narrowed(project).filter(terminology=terminology).values_list("label__name", "branch")
    )


def _narrowed(project: Project) -> QuerySet[Binding]:
    return Binding.objects.filter(label__project=project).exclude(branch="").select_related()


def labels_closed_to(project: Project, names: Collection[str]) -> dict[str, list[str]]:
    """For each TERMINOLOGY:CODE, the labels whose branches it is known to lie outside of.

    A server is not asked, since nobody has chosen to code anything.
    """
    return _closed_to(_narrowed(project).filter(terminology__url=""), names)


def _closed_to(bindings: Iterable[Binding], names: Collection[str]) -> dict[str, list[str]]:
    found, hierarchies = defaultdict(list), dict[int, Hierarchy]()
    for binding in bindings:
        prefix = f"{binding.terminology.name}:".casefold()
        codes = {x: x.partition(":")[2] for x in names if x.casefold().startswith(prefix)}
        hierarchy = hierarchies.setdefault(binding.terminology_id, Hierarchy(binding.terminology))
        outside = hierarchy.known_outside(codes.values(), binding.branch)
        for name in (name for name, code in codes.items() if code in outside):
            found[name].append(binding.label.name)
    return dict(found)


def held_to_branches(
    operations: Sequence[Operation],
    project: Project,
    work: Callable[[], AnnotationSet],
    *,
    refusing: bool,
) -> list[Operation]:
    """Add a question for each code that the edit puts outside its label's branch.

    It may ask a server, so call it with no lock held.
    """
    said = [Detail(**x["detail"]) for x in operations if "detail" in x]
    given = {x.key for x in said if x.kind == "code" and x.value is not None}
    drawn = {x["id"]: x["label"] for x in operations if x["kind"] in ("add", "change")}
    is_concerned = given or any(x["kind"] == "change" for x in operations)
    if not is_concerned or not (bindings := list(_narrowed(project))):
        return list(operations)
    content, known = content_of(shown := work()), by_any_name(list(project.labels.all()))
    before = {x.id: x.label for x in content.mentions}
    labels = before | {id_: known[x].name for id_, x in drawn.items() if x in known}
    for id_ in (x["id"] for x in operations if x["kind"] == "remove" and x["id"] not in drawn):
        labels.pop(id_, None)
    details = list({x.key: x for x in (*content.details, *said)}.values())
    codes = [
        x
        for x in holding(details, labels).values()
        if x.kind == "code"
        and (x.key in given or labels[x.mention] != before.get(x.mention, labels[x.mention]))
    ]
    concerned = {labels[x.mention] for x in codes}
    closed = _closed_to((x for x in bindings if x.label.name in concerned), {x.name for x in codes})
    outside = [x for x in codes if labels[x.mention] in closed.get(x.name, ())]
    if refusing and outside:
        earlier = {x.name for x in details_ever_in(shown)}
        for code in (x for x in outside if x.name not in earlier):
            raise UserError(f"{code.name} is outside the branch of {labels[code.mention]}.")
    return [*operations, *map(setting, questions_about(outside, labels, details))]


def questions_about(
    codes: Iterable[Detail], labels: Mapping[str, str], details: Iterable[Detail], verb: str = "is"
) -> list[Detail]:
    """Return the questions to set. Each adds to any that its mention has among `details`."""
    asked = {x.mention: x.value or "" for x in details if x.kind == "question"}
    changed = {}
    for code in codes:
        term, earlier = (code.value or code.name)[:200], asked.get(code.mention, "")
        text = f"Its code “{term}” {verb} outside the branch of {labels[code.mention]}."
        if text not in earlier:
            joined = " / ".join(filter(None, (earlier, text)))[:NOTE_CHARACTERS]
            asked[code.mention] = changed[code.mention] = joined
    return [Detail("question", id_, "", "", text) for id_, text in changed.items()]
