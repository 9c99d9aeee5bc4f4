"""The redacted export of a project, and the check that comes before it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from django.utils.crypto import salted_hmac

from annotator.annotations.context import in_context
from annotator.annotations.documents import accepted
from annotator.corpus.models import Project
from annotator.errors import ConflictError, UserError
from annotator.formats.records import Outgoing
from annotator.formats.redaction.patterns import identifiers_in
from annotator.formats.redaction.replacing import Redacted, Redaction
from annotator.formats.redaction.words import WordFinder, parts_of
from annotator.formats.scheme import USED, Scheme, ValueSpec
from annotator.formats.spelling import spelling_for
from annotator.projects.description import scheme_of

WHAT_IT_REMOVES = "It removes what people have marked with an identifying label, and no more."
_MOST_DAYS = 365


@dataclass
class Leftover:
    """Words that stand unmarked, and the first place where they do."""

    words: str
    label: str
    is_marked_elsewhere: bool  # or else they only fit a pattern
    example: dict[str, Any]
    places: int = 0


class LeftoversError(ConflictError):
    def __init__(self, leftovers: list[Leftover]) -> None:
        self.leftovers = leftovers
        super().__init__(
            f"Words that may identify and stand unmarked: {len(leftovers):,}. Mark them, or export "
            "anyway (on the command line, with --anyway)."
        )


def chosen_redaction(options: Redaction, *, is_wanted: bool) -> Redaction | None:
    """Whoever gives one of its options expects a redacted export, and must not get another."""
    if not is_wanted and options != Redaction():
        raise UserError("That option is for a redacted export. Ask for one, or leave it out.")
    return options if is_wanted else None


class Redactor:
    """Use it within one snapshot. `read` gives the accepted documents, also in an order of ids."""

    def __init__(
        self, project: Project, chosen: Redaction, read: Callable[..., Iterator[Outgoing]]
    ) -> None:
        self._project, self._chosen, self._read = project, chosen, read
        self._scheme = scheme_of(project)
        self._labels = {x.name for x in self._scheme.labels if x.is_identifying}
        self._listed_fields = {x.name for x in self._scheme.fields if x.values}
        if not self._labels:
            raise UserError(
                "No label is marked as identifying, so nothing would be removed. "
                "A manager marks them in Settings."
            )
        self.without_marks = 0  # documents, once they have been surveyed

    def documents(self) -> Iterator[Outgoing]:
        """They are numbered, in an order that says nothing of their names or their loading."""
        ids = accepted(self._project).values_list("id", flat=True)
        order = sorted(ids, key=lambda pk: _secret("order", str(pk)))
        width = max(len(str(len(order))), 4)
        for number, document in enumerate(self._read(order), start=1):
            name = f"document-{number:0{width}}"
            yield self._redacted(document).document(name, self._listed_fields)

    def _redacted(self, document: Outgoing) -> Redacted:
        """Dates move by the same number of days in every export, or several would give it away."""
        days = -1 - _secret("days", document.text) % _MOST_DAYS
        return Redacted(document, self._labels, self._chosen, days)

    @cached_property
    def _survey(self) -> tuple[dict[str, str], dict[str, set[str]]]:
        """The marked words with their labels, and the values that go out, by attribute."""
        marked, values = {}, defaultdict(set)
        for document in self._read():
            redacted = self._redacted(document)
            self.without_marks += not redacted.marked
            for mention in redacted.marked.values():
                words = " ".join(document.text[a:b] for a, b in sorted(mention.fragments))
                marked[" ".join(words.split())] = mention.label
            for x in redacted.document("", self._listed_fields).details:
                if x.kind == "attribute":
                    values[x.name].add(x.value or "")
        return marked, values

    def scheme(self) -> Scheme:
        """Without the loaded .conf files and their comments, and any value that only a file had."""
        values = self._survey[1]

        def listed(own: Sequence[ValueSpec], key: str, *, is_declared: bool) -> list[ValueSpec]:
            kept = [x for x in own if is_declared or not x.name or x.name in values[key]]
            new = sorted(values[key] - {x.name for x in kept})
            return [*kept, *(ValueSpec(name=x, spelling=spelling_for(x, ())) for x in new)]

        attributes = [
            replace(x, values=own, default=x.default if x.origin != USED else None)
            for x in self._scheme.attributes
            if not (x.applies_to and self._labels.issuperset(x.applies_to))
            and (own := listed(x.values, x.name, is_declared=x.origin != USED))
        ]
        fields = [
            x if self._chosen.keep_metadata else replace(x, column="") for x in self._scheme.fields
        ]
        return replace(self._scheme, attributes=attributes, fields=fields, conf_files={})

    def leftovers(self) -> list[Leftover]:
        """Marked words, and their names and numbers, where they are not marked; and what fits a
        label's pattern. Whole phrases come first, and of those the rarest."""
        whole = self._survey[0]
        labels = {x: label for words, label in whole.items() for x in parts_of(words)} | whole
        by_pattern = {
            name: x.name for x in self._scheme.labels if x.is_identifying for name in x.patterns
        }
        finder, found = WordFinder(labels), dict[str, Leftover]()
        for document in self._read():
            for start, end, words, label, text in self._unmarked(
                document, finder, labels, by_pattern
            ):
                example: dict[str, Any] = {"name": document.name} | in_context(text, start, end)
                example |= {"start": start, "end": end} if text is document.text else {}
                one = found.setdefault(words, Leftover(words, label, words in labels, example))
                one.places += 1
        scheme = self.scheme()
        listing = [(x.name, x.values) for x in scheme.attributes]
        for name, values in listing + [(x.name, x.values) for x in scheme.fields]:
            for said in (word for value in values for word in value.words):
                for start, end, words in finder.find(said):
                    example = {"name": f"Settings: a value of {name}"}
                    one = Leftover(
                        words, labels[words], True, example | in_context(said, start, end)
                    )
                    found.setdefault(words, one).places += 1
        return sorted(
            found.values(),
            key=lambda x: (x.words not in whole, not x.is_marked_elsewhere, x.places, x.words),
        )

    def _unmarked(
        self,
        document: Outgoing,
        finder: WordFinder,
        labels: dict[str, str],
        by_pattern: dict[str, str],
    ) -> Iterator[tuple[int, int, str, str, str]]:
        """In its text, and in whatever else of it goes out. Each with the text that it is in."""
        redacted = self._redacted(document)
        rest = list(document.text)
        for start, end, _ in redacted.replacements:
            rest[start:end] = "\0" * (end - start)
        out = redacted.document("", self._listed_fields)
        others = {*out.metadata.values(), *(x.value for x in out.details if x.value)}
        others |= {x.name for x in out.details if x.kind == "code"}
        stand_ins = {x.words for x in redacted.replacements}
        texts = [("".join(rest), document.text)]
        texts += [(_blanked(x, stand_ins), x) for x in sorted(others)]
        for searched, shown in texts:
            for start, end, words in finder.find(searched):
                yield start, end, words, labels[words], shown
                searched = searched[:start] + "\0" * (end - start) + searched[end:]
            # Also what is marked only in part, such as the name in an address.
            whole = shown if shown is document.text else searched
            for name, (start, end) in identifiers_in(whole) if by_pattern else ():
                if name in by_pattern and any(map(str.isalnum, searched[start:end])):
                    yield start, end, whole[start:end], by_pattern[name], shown


def _blanked(text: str, stand_ins: set[str]) -> str:
    for words in stand_ins:
        text = text.replace(words, "\0" * len(words))
    return text


def _secret(purpose: str, value: str) -> int:
    return int(salted_hmac(f"redaction {purpose}", value, algorithm="sha256").hexdigest(), 16)
