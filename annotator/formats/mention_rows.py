"""The rows of the exported table of mentions, and the syntax of its cells that hold lists."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from string import digits

from annotator.formats.code_names import written_name
from annotator.formats.document_fields import values_of_fields
from annotator.formats.records import Confidences, Detail, Outgoing
from annotator.formats.scheme import Scheme

FIRST_COLUMNS = (
    *("document", "status", "id", "label", "text", "start", "end", "fragments"),
    *("attributes", "note", "codes", "terms", "releases"),
)
HEADER = (*FIRST_COLUMNS, "links", "targets", "arguments", "equivalences")
CONFIDENCES = ("confidence", "attribute_confidences", "link_confidences", "argument_confidences")
FIELD = "field: "  # before a field's name: in a heading, and as a link's target
ATTRIBUTE, LINK, METADATA = "attribute: ", "link: ", "metadata: "
FLAG_IS_ON = "yes"
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_PAIR = re.compile(
    rf"({_QUOTED}(?=[=;]|$)|(?:(?!; )[^=])*)(?:=({_QUOTED}(?=; |$)|(?:(?!; ).)*))?(?:; |$)"
)
_NO_DETAILS = ("",) * (len(HEADER) - HEADER.index("attributes"))

Pairs = list[tuple[str, str]]


def pairs_cell(pairs: Iterable[tuple[str, str]]) -> str:
    """`Negated; Severity=mild`. A name or a value that would be misread stands in JSON's quotes."""
    return "; ".join(_quoted(x, "=") + (f"={_quoted(y, '; ')}" if y else "") for x, y in pairs)


def pairs_in(cell: str) -> Pairs:
    found = _PAIR.findall(" ".join(cell.splitlines()))
    return [
        (_unquoted(name.strip()), _unquoted(value.strip())) for name, value in found if name.strip()
    ]


def _quoted(word: str, separator: str) -> str:
    is_plain = separator not in word and "; " not in f"{word} " and not word.startswith('"')
    return word if is_plain else json.dumps(word, ensure_ascii=False)


def _unquoted(word: str) -> str:
    with suppress(ValueError):
        if re.fullmatch(_QUOTED, word):
            return str(json.loads(word))
    return word


class Layout:
    """After the columns that every table has come a project's own: fields, a suggestion's
    confidences, and then each attribute, link and column of metadata by itself."""

    def __init__(self, scheme: Scheme, metadata: Sequence[str], *, are_suggested: bool) -> None:
        self._fields, self._metadata = [x.name for x in scheme.fields], metadata
        links = [x.name for x in scheme.relations if not x.is_equivalence]
        links += [role.name for label in scheme.labels for role in label.roles]
        self._by_type = [ATTRIBUTE + x.name for x in scheme.attributes]
        self._by_type += [LINK + name for name in dict.fromkeys(links)]
        self.header = [
            *HEADER,
            *(FIELD + name for name in self._fields),
            *(CONFIDENCES if are_suggested else ()),
            *self._by_type,
            *(METADATA + key for key in metadata),
        ]

    def rows_of(self, document: Outgoing) -> Iterator[tuple[str | float, ...]]:
        text, sure = document.text, document.confidences
        words = {x.id: " ".join(text[a:b] for a, b in x.fragments) for x in document.mentions}
        values = values_of_fields(document)
        said = _Said(document.details, words, values)
        fields = [values.get(name, "") for name in self._fields]
        metadata = [document.metadata.get(key, "") for key in self._metadata]
        for mention in document.mentions:
            by_type = said.by_type(mention.id)
            yield (
                document.name,
                document.status,
                mention.id,
                mention.label,
                words[mention.id],
                min(start for start, _ in mention.fragments),
                max(end for _, end in mention.fragments),
                ";".join(f"{start} {end}" for start, end in mention.fragments),
                *said.cells_of(mention.id),
                *fields,
                *(said.confidences_of(mention.id, sure) if sure else ()),
                *[" | ".join(by_type.get(heading, ())) for heading in self._by_type],
                *metadata,
            )


class _Said:
    """The details that hold, by mention."""

    def __init__(
        self, details: Sequence[Detail], words: dict[str, str], values: dict[str, str]
    ) -> None:
        self._words, self._values = words, values
        present = [x for x in details if x.value is not None and x.mention in words]
        events = {"", *(x.event for x in present if x.kind == "event")}
        self._details: dict[str, list[Detail]] = defaultdict(list)
        members = defaultdict(set)
        for x in present:
            if (x.other or x.mention) in words and x.event in events and x.other_event in events:
                self._details[x.mention].append(x)
                if x.kind == "equivalence":
                    members[x.name, x.group].add(x.mention)
        whole = (group for group, own in members.items() if len(own) > 1)
        self._groups = {group: str(number) for number, group in enumerate(whole, start=1)}

    def by_type(self, id_: str) -> dict[str, list[str]]:
        """By heading, its attributes' values, and the words at its links' ends."""
        found: dict[str, list[str]] = {}
        for x in self._details.get(id_, ()):
            if x.kind == "attribute":
                found.setdefault(ATTRIBUTE + x.name, []).append(x.value or FLAG_IS_ON)
            elif x.kind in ("relation", "field_link", "argument"):
                found.setdefault(LINK + x.name, []).append(self._target(x))
                if x.kind == "argument" and (role := x.name.rstrip(digits)) != x.name:
                    found.setdefault(LINK + role, []).append(self._target(x))
        return found

    def _target(self, link: Detail) -> str:
        return self._words.get(link.other) or self._values.get(link.value or "", "")

    def confidences_of(self, id_: str, known: Confidences) -> Iterator[str | float]:
        """The mention's, and then its details' in the order of their own cells."""
        yield known.mentions.get(id_, "")
        for kinds in (["attribute"], ["relation", "field_link"], ["argument"]):
            own = (x for x in self._details.get(id_, ()) if x.kind in kinds)
            yield " | ".join(str(known.details[x[:4]]) for x in own)

    def cells_of(self, id_: str) -> tuple[str, ...]:
        if id_ not in self._details:
            return _NO_DETAILS
        of_kind = defaultdict(list)
        for x in self._details[id_]:
            of_kind["relation" if x.kind == "field_link" else x.kind].append(x)
        codes, links = of_kind["code"], of_kind["relation"]
        places = {x.event: number for number, x in enumerate(of_kind["event"], start=1)}
        groups = ((x.name, self._groups.get((x.name, x.group))) for x in of_kind["equivalence"])
        return (
            pairs_cell((x.name, x.value or "") for x in of_kind["attribute"]),
            " / ".join(x.value or "" for x in of_kind["note"]),
            # With its terminology before it, a spreadsheet keeps all of a code's digits.
            " | ".join(written_name(x.name) for x in codes),
            " | ".join(x.value or "" for x in codes),
            " | ".join(x.release for x in codes),
            pairs_cell((x.name, x.other or f"{FIELD}{x.value}") for x in links),
            " | ".join(map(self._target, links)),
            pairs_cell(
                (x.name, x.other if (at := places.get(x.event, 1)) == 1 else f"{x.other} in {at}")
                for x in of_kind["argument"]
            ),
            pairs_cell((name, number) for name, number in groups if number),
        )
