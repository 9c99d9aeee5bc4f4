"""Asking about the codes that a merge of labels puts outside their branch. All of them stay."""

from collections import defaultdict

from annotator.accounts.models import User
from annotator.annotations.content import setting
from annotator.annotations.detail_rows import details_by_set
from annotator.annotations.models import Coding
from annotator.coding.branches import questions_about
from annotator.coding.models import Binding
from annotator.corpus.models import Label
from annotator.editing.services import caused_by
from annotator.formats.records import Detail
from annotator.scheme.rewriting import batches, log_change, store
from annotator.terminology.hierarchy import Hierarchy
from ml.mentions import NO_CONCEPT


def move_bindings(label: Label, into: Label, user: User) -> None:
    """Call it before the mentions move. Where both have a terminology, that of `into` holds."""
    own, others = ({x.terminology_id: x for x in y.bindings.all()} for y in (label, into))
    for pk, binding in (own | others).items():
        for side, had in ((label, own), (into, others)):
            if binding.branch and (pk not in had or had[pk].branch != binding.branch):
                _ask(side, binding, into.name, user)
    label.bindings.exclude(terminology__in=list(others)).update(label=into)


def _ask(label: Label, binding: Binding, name: str, user: User) -> None:
    """No server is asked under the lock on all work, so each of its codes is in doubt."""
    terminology = binding.terminology
    rows = Coding.objects.filter(mention__label=label, terminology__iexact=terminology.name)
    coded = list(rows.values_list("annotation_set", "mention__brat_id", "code", "term"))
    codes = {code for _, _, code, _ in coded} - {NO_CONCEPT}
    if not terminology.url:
        codes = Hierarchy(terminology).known_outside(codes, binding.branch)
    outside = defaultdict(list)
    for pk, id_, code, term in (x for x in coded if x[2] in codes):
        outside[pk].append(Detail("code", id_, f"{terminology.name}:{code}", "", term))
    for some in batches(outside):
        before, after, operations = details_by_set(some), {}, {}
        for pk in some:
            labels = {x.mention: name for x in outside[pk]}
            verb = "may be" if terminology.url else "is"
            if asked := questions_about(outside[pk], labels, before[pk], verb):
                after[pk] = list({x.key: x for x in (*before[pk], *asked)}.values())
                operations[pk] = [dict(caused_by("Merged labels")), *map(setting, asked)]
        store(label.project, before, after)
        log_change(user, operations)
