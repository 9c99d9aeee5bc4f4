"""What of a project goes with its model, so that it suggests whole findings by itself."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress

from annotator.annotations.models import Coding
from annotator.corpus.models import Project, Status
from annotator.errors import UserError
from annotator.formats.scheme_file import scheme_as_json
from annotator.learning.detail_scheme import detail_scheme
from annotator.projects.description import scheme_of
from annotator.terminology.expressions import concepts_in
from annotator.terminology.models import Terminology
from ml import project as portable
from ml.mentions import NO_CONCEPT

_NEWEST = 100_000  # codings
RETAINS = (
    "This project has identifying labels, and its model may retain the words that were marked with "
    "them, and others of open documents. Share it only where the documents themselves may go."
)


def packaged(project: Project, *, without_codes_of: Collection[str] = ()) -> portable.Project:
    """`without_codes_of` names terminologies."""
    return portable.Project(
        labels=list(project.labels.values_list("name", flat=True)),
        details=detail_scheme(project),
        code_books=list(_code_books(project, without_codes_of)),
        scheme=scheme_as_json(scheme_of(project)),
    )


def _code_books(project: Project, without: Collection[str]) -> Iterator[portable.CodeBook]:
    """From accepted work, and never of an identifying label."""
    rows = Coding.objects.filter(
        annotation_set__document__project=project,
        annotation_set__is_reference=True,
        annotation_set__status=Status.ACCEPTED,
        mention__label__is_identifying=False,
    ).exclude(terminology__in=list(without))
    coded: dict[tuple[str, str], dict[tuple[int, str], set[str]]] = defaultdict(dict)
    terms: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    columns = ("mention__label__name", "terminology", "mention", "mention__phrase", "code", "term")
    for label, name, mention, phrase, code, term in rows.order_by("-id").values_list(*columns)[
        :_NEWEST
    ]:
        coded[label, name].setdefault((mention, phrase), set()).add(code)
        terms[label, name][code] = terms[label, name].get(code) or term
    for (label, name), mentions in coded.items():
        terminology = Terminology.objects.filter(name__iexact=name).first()
        usable = _still_active(terminology, terms[label, name])
        ways: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        for (_, phrase), codes in mentions.items():
            if codes <= usable.keys():
                ways[phrase][tuple(sorted(codes))] += 1
        yield portable.CodeBook(
            label=label,
            terminology=name,
            release=terminology.release if terminology else "",
            decisions={phrase: ways[phrase].most_common() for phrase in sorted(ways)},
            terms=usable,
        )


def _still_active(terminology: Terminology | None, terms: dict[str, str]) -> dict[str, str]:
    """As far as a release's file can tell."""
    with suppress(UserError):  # it is gone
        if release := terminology and terminology.files:
            active = release.active({x for code in terms for x in concepts_in(code)})
            return {
                code: active[code].term if code in active else term
                for code, term in terms.items()
                if code == NO_CONCEPT or active.keys() >= set(concepts_in(code))
            }
    return terms
