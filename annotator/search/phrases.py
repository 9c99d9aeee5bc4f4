"""Where a phrase stands in a project, as whole words, whatever its case and its blanks."""

import unicodedata
from collections.abc import Iterable
from typing import Any

import regex
from django.db.models import Q

from annotator.accounts.models import User
from annotator.annotations.access import may_review
from annotator.annotations.context import in_context
from annotator.annotations.documents import in_batches
from annotator.annotations.models import Decision, Verdict
from annotator.annotations.selectors import mentions_in, sets_of
from annotator.corpus.models import Label
from annotator.editing.bulk_targets import target_among
from annotator.search.filters import containing
from ml.mentions import Fragment, Fragments, as_fragments, components

PAGE = 200  # matches
_MOST_READ = 20_000_000  # characters for one page, so that no request runs long
# Scripts that put no blank between words have no edges of words to keep to.
_IN_A_WORD = r"[[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]"
Place = tuple[int, int]  # a document's id, and an offset in it


def pattern_for(phrase: str) -> regex.Pattern[str]:
    words = unicodedata.normalize("NFC", phrase).split()

    def spellings(character: str) -> str:
        if character in "'’":
            return "['’]"
        forms = dict.fromkeys([character, unicodedata.normalize("NFD", character)])
        return f"(?:{'|'.join(map(regex.escape, forms))})"

    def is_edge(character: str) -> bool:
        return bool(regex.match(_IN_A_WORD, character, regex.V1))

    body = r"\s+".join("".join(map(spellings, word)) for word in words)
    # "can" is no word of "can't".
    before = rf"(?<!{_IN_A_WORD})" if is_edge(words[0][0]) else ""
    after = rf"(?!{_IN_A_WORD}|['’]t\b)" if is_edge(words[-1][-1]) else ""
    return regex.compile(before + body + after, regex.V1 | regex.IGNORECASE)


def find_phrase(
    *, label: Label, user: User, phrase: str, since: Place = (0, 0)
) -> tuple[list[dict[str, Any]], Place | None]:
    """A page of matches, and where the next one begins."""
    pattern = pattern_for(phrase)
    plain = max(regex.findall("[A-Za-z0-9]+", phrase), key=len, default="")
    documents = label.project.documents.filter(containing("text", plain) if plain else Q())
    documents = documents.filter(id__gte=since[0]).order_by("id")
    matches: list[dict[str, Any]] = []
    read, reviews = 0, may_review(user, label.project)
    for ids in in_batches(documents, most=200, characters=2_000_000):
        for document in documents.filter(pk__in=ids).defer("ann_as_loaded"):
            text, start = document.text, since[1] if document.pk == since[0] else 0
            if read > _MOST_READ:
                return matches, (document.pk, 0)
            read += len(text)
            if not pattern.search(text, start):
                continue
            sets = sets_of(document)
            work, _, obstacle = target_among(sets, document, user, may_review=reviews)
            mentions = mentions_in(work) if work else []
            marked = _spelled(text, (x for x in mentions if x.label == label.name))
            decided = Decision.objects.filter(annotation_set_id__in=[work and work.pk], label=label)
            rejected = _spelled(text, decided.filter(verdict=Verdict.REJECTED))
            for found in pattern.finditer(text, start):
                if len(matches) == PAGE:
                    return matches, (document.pk, found.start())
                matches.append(
                    {
                        "document": document.pk,
                        "name": document.name,
                        "status": document.status,
                        "obstacle": obstacle,
                        "start": found.start(),
                        "end": found.end(),
                        "state": _state(found.span(), marked, rejected) if work else "blocked",
                        **in_context(text, *found.span()),
                    }
                )
    return matches, None


def _spelled(text: str, rows: Iterable[Any]) -> set[Fragments]:
    return {components(text, as_fragments(row.fragments)) for row in rows}


def _state(span: Fragment, marked: set[Fragments], rejected: set[Fragments]) -> str:
    if (span,) in marked:
        return "labelled"
    if any(start < span[1] and span[0] < end for mention in marked for start, end in mention):
        return "overlaps"
    return "rejected" if (span,) in rejected else "free"
