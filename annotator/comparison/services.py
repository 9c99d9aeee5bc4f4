"""Asking for a comparison, and reading its examples."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any

from annotator.annotations.context import in_context
from annotator.annotations.documents import accepted
from annotator.comparison.models import Comparison
from annotator.corpus.models import Document, Project, Split, by_any_name
from annotator.errors import UserError
from annotator.learning.services import check_accepted
from annotator.wording import count
from ml.analysis.cases import Query

MOST_FOLDS = 20
_ERRORS_FIRST = ["missed", "wrong", "near", "off", "right"]


def parameters_for(
    project: Project,
    *,
    systems: Sequence[str],
    folds: int = 0,
    labels: Sequence[str] = (),
    **given: Any,
) -> dict[str, Any]:
    """Those of the job. With no `folds`, the systems are scored on the project's holdout."""
    check_accepted(project)
    documents = accepted(project)
    if folds and not 2 <= folds <= MOST_FOLDS:
        raise UserError(f"Cross-validation takes 2 to {MOST_FOLDS} folds.")
    known = by_any_name(list(project.labels.all()))
    if unknown := sorted(set(labels) - known.keys()):
        raise UserError(f"This project has no label “{unknown[0]}”.")
    texts = documents.order_by().values("text_hash").distinct().count()
    if systems and texts < folds:
        raise UserError(f"{count(texts, 'accepted text')} can't be cut into {folds} folds.")
    if systems and not folds and not all(documents.filter(split=x).exists() for x in Split.values):
        raise UserError(
            "This needs accepted documents both in the holdout and outside it. Accept more, or "
            "choose cross-validation (on the command line, with --folds)."
        )
    return {
        "systems": list(dict.fromkeys(systems)),
        "folds": folds,
        "labels": [known[name].name for name in labels],
        "settings": given,
    }


def last_comparison(project: Project) -> Comparison | None:
    """One that only describes the corpus never takes the place of one that has trained."""
    finished = project.comparisons.filter(tables__isnull=False).order_by("-id")
    return finished.exclude(runs=[]).first() or finished.first()


def examples_of(
    comparison: Comparison, table: int, row: int, column: int, page: slice
) -> dict[str, Any]:
    """A page of one cell's cases, the errors first."""
    try:
        cell = comparison.tables[table]["rows"][row]["cells"][column]
    except IndexError as error:
        raise UserError("The comparison has no such cell.") from error
    queries = [Query(*query) for query in cell["examples"]]
    asked = list(dict.fromkeys(system for query in queries for system in query.verdicts))
    found = [
        (pk, label, fragments, "gold" in groups, {x: verdicts[x] for x in asked})
        for pk, cases in comparison.documents.order_by("document")
        .values_list("document", "cases")
        .iterator(200)
        for label, fragments, groups, verdicts in cases
        if any(query.takes(groups, verdicts) for query in queries)
    ]
    found.sort(key=lambda case: min(map(_ERRORS_FIRST.index, case[4].values()), default=0))
    documents = Document.objects.only("name", "text").in_bulk({case[0] for case in found[page]})
    results = []
    for pk, label, fragments, is_gold, verdicts in found[page]:
        if document := documents.get(pk):
            start, end = fragments[0][0], fragments[-1][1]
            results.append(
                {"document": pk, "name": document.name, "start": start, "end": end, "label": label}
                | in_context(document.text, start, end)
                | {"mention": " … ".join(document.text[s:e] for s, e in fragments)}
                | {"pieces": [document.text[a:b] for a, b in pairwise(chain(*fragments))]}
                | {"is_gold": is_gold, "verdicts": verdicts}
            )
    return {"count": len(found), "gold": sum(case[3] for case in found), "results": results}
