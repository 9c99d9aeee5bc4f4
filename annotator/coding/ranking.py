"""The codes that suit a phrase, as the editor gets them.

The newest decisions on that very phrase come first. Then what a worker has proposed for it; or, for
a phrase that no model has suggested, the decisions and the terms that are spelled most like it.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence

from django.db.models import Q

import ml
from annotator.accounts.models import User
from annotator.annotations.access import set_for
from annotator.annotations.leases import live_leases
from annotator.coding.codes import Code, Decisions, code_of, code_rows, decisions_in, decisions_on
from annotator.coding.models import Binding
from annotator.corpus.models import Project, Status
from annotator.errors import UserError
from annotator.formats.records import NO_CONCEPT_TERM
from annotator.terminology.concepts import Concept
from ml.coding import NEWEST_DECISIONS, SURE, rank_at_once
from ml.mentions import NO_CONCEPT, phrase_of

CANDIDATES = 8


def offered_for(binding: Binding, phrase: str) -> list[tuple[str, str]]:
    """Codes, each with its term that is most like the phrase."""
    release = binding.terminology.files
    found = release.resembling(phrase, branch=binding.branch) if release else []
    return [(concept.code, concept.matched or concept.term) for concept in found]


def hidden_from(user: User, project: Project, document_id: int | None = None) -> Q:
    """The condition on codings that are colleagues' on a document which this person is reading.

    Without a document's id, that is any which they hold.
    """
    held = live_leases().filter(user=user, document__project=project).values("document")
    is_reading = Q(annotation_set__document__in=held)
    if document_id and (document := project.documents.filter(pk=document_id).first()):
        if set_for(document, user).is_reference:
            return Q()
        is_reading = Q(annotation_set__document=document)
    is_anothers = ~Q(annotation_set__annotator=user) & ~Q(annotation_set__status=Status.OPEN)
    return is_reading & is_anothers


def candidates(binding: Binding, words: str, hidden: Q) -> list[Concept]:
    """`hidden` are the codings that must not show, since the person is to code blind."""
    phrase, terminology, project = phrase_of(words), binding.terminology, binding.label.project
    own = decisions_on(project, terminology, [phrase], without=hidden)
    codes = [code for uses in own.by_phrase.values() for code, _ in uses.most_common()]
    # A worker's proposals have learned from the hidden codings too.
    if not (hidden and code_rows(project, terminology).filter(hidden).exists()):
        for ranked in binding.proposals.filter(phrase=phrase).values_list("ranked", flat=True):
            codes += [code for code, _ in ranked]
    newest = decisions_in(project, terminology, NEWEST_DECISIONS, without=hidden)
    codes += rank_at_once(phrase, newest.by_phrase, offered_for(binding, phrase), CANDIDATES)
    usable = _usable(binding, codes, newest._replace(terms=newest.terms | own.terms))
    found = {code: usable[code] for code in codes if code in usable}
    if terminology.url and not found:
        return terminology.source.search(words, limit=CANDIDATES, branch=binding.branch)
    return list(found.values())[:CANDIDATES]


def sure_codes(
    bound: Mapping[str, Sequence[Binding]], text: str, mentions: Collection[ml.Mention]
) -> dict[ml.Mention, list[Code]]:
    """For each of its label's terminologies, the code that a suggestion comes with, if any."""
    found: dict[ml.Mention, list[Code]] = {mention: [] for mention in mentions}
    for label, bindings in bound.items():
        phrases = {m: phrase_of(m.quote(text)) for m in mentions if m.label == label}
        for binding in bindings if phrases else ():
            try:
                sure = _sure(binding, set(phrases.values()))
            except UserError:  # its file or its branch is gone, which the picker will say
                continue
            for mention, phrase in phrases.items():
                if concept := sure.get(phrase):
                    found[mention].append(code_of(binding.terminology, concept.code, concept.term))
    return found


def _sure(binding: Binding, phrases: set[str]) -> dict[str, Concept | None]:
    release = binding.terminology.files
    named = release.named(phrases, branch=binding.branch) if release else {}
    best = {phrase: some[0].code for phrase, some in named.items() if len(some) == 1}
    proposals = binding.proposals.filter(phrase__in=list(phrases)).values_list("phrase", "ranked")
    best |= {x: ranked[0][0] for x, ranked in proposals if ranked and ranked[0][1] >= SURE}
    decisions = decisions_on(binding.label.project, binding.terminology, phrases)
    for phrase, uses in decisions.by_phrase.items():
        [(best[phrase], _)] = uses.most_common(1)
    usable = _usable(binding, best.values(), decisions)
    return {phrase: usable.get(code) for phrase, code in best.items()}


def _usable(binding: Binding, codes: Iterable[str], decisions: Decisions) -> dict[str, Concept]:
    """Those that are active and within the branch, as far as can be told without a server."""
    if release := binding.terminology.files:
        found = release.active(set(codes), branch=binding.branch)
    else:
        found = {x: Concept(x, decisions.terms[x] or x) for x in codes if x in decisions.terms}
    return found | {NO_CONCEPT: Concept(NO_CONCEPT, NO_CONCEPT_TERM)}
