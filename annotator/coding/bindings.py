"""Choosing the terminologies that a label is coded to."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction

from annotator.coding.models import Binding
from annotator.corpus.models import Label, Project
from annotator.errors import UserError
from annotator.projects.labels import add_labels
from annotator.projects.naming import namesake, typed_name
from annotator.terminology.models import Terminology


def bindings_by_label(project: Project) -> dict[str, list[Binding]]:
    found = defaultdict(list)
    for binding in Binding.objects.filter(label__project=project).select_related():
        found[binding.label.name].append(binding)
    return dict(found)


def terminologies_suggested(project: Project) -> str:
    """The names of those whose terms are suggested, for a sentence. It raises if one's can't be."""
    finders = Binding.objects.filter(label__project=project, finds_mentions=True)
    for binding in finders.select_related():
        try:
            if release := binding.terminology.files:
                next(release.terms(binding.branch), None)
        except UserError as error:
            raise UserError(f"{binding.label.name}: {error}") from error
    return " and ".join(sorted(set(finders.values_list("terminology__name", flat=True))))


def bind(*, label: Label, wanted: Sequence[Mapping[str, Any]]) -> None:
    """Each names a `terminology` by id. Codes that mentions have stay, whatever is chosen."""
    known, bindings = Terminology.objects.in_bulk(), {}
    for one in wanted:
        if (terminology := known.get(one["terminology"])) is None:
            raise UserError("That terminology has been removed.")
        chosen = {"finds_mentions": not terminology.url, **one, "terminology": terminology}
        binding = Binding(label=label, **chosen)
        if binding.branch:
            terminology.source.check_branch(binding.branch)
        if binding.finds_mentions and terminology.url:
            raise UserError("A server can't find mentions: whole documents would go to it.")
        bindings[terminology.pk] = binding
    with transaction.atomic():
        label.project.lock()
        label.bindings.exclude(terminology__in=list(bindings)).delete()
        for new in bindings.values():
            own, _ = label.bindings.get_or_create(terminology=new.terminology)
            own.branch, own.finds_mentions = new.branch, new.finds_mentions
            own.save()


@transaction.atomic
def bind_by_name(project: Project, name: str, terminology: Terminology, branch: str) -> Binding:
    """Add a terminology to a label's, and the label to the project if it lacks it."""
    if name not in project.label_ids():
        add_labels(project=project, names=[name])
    labels = project.labels.all()
    label = namesake(labels, typed_name(name)) or labels.get(pk=project.label_ids()[name])
    others = label.bindings.exclude(terminology=terminology)
    kept = others.values("terminology", "branch", "finds_mentions")
    bind(label=label, wanted=[*kept, {"terminology": terminology.pk, "branch": branch}])
    return label.bindings.get(terminology=terminology)
