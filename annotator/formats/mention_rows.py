"""The rows of the exported table of mentions, and the syntax of its cells that hold lists."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from annotator.formats.code_names import written_name
from annotator.formats.document_fields import values_of_fields
from annotator.formats.records import Confidences, Detail, Outgoing

FIRST_COLUMNS = (
    *("document", "status", "id", "label", "text", "start", "end", "fragments"),
    *("attributes", "note", "codes", "terms", "releases"),
)
HEADER = (*FIRST_COLUMNS, "links", "targets", "arguments", "equivalences")
CONFIDENCES = ("confidence", "attribute_confidences", "link_confidences", "argument_confidences")
FIELD = "field: "  # before a field's name: in a heading, and as a link's target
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


def rows_of(document: Outgoing, fields: Sequence[str]) -> Iterator[tuple[str | float, ...]]:
    """Each ends with the document's values of these fields, and a suggestion's confidences."""
    words = {x.id: " ".join(document.text[a:b] for a, b in x.fragments) for x in document.mentions}
    values = values_of_fields(document)
    said = _Said(document.details, words, values)
    last_cells = [values.get(name, "") for name in fields]
    for mention in document.mentions:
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
            *last_cells,
            *(
                said.confidences_of(mention.id, document.confidences)
                if document.confidences
                else ()
            ),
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
            " | ".join(
                self._words.get(x.other) or self._values.get(x.value or "", "") for x in links
            ),
            pairs_cell(
                (x.name, x.other if (at := places.get(x.event, 1)) == 1 else f"{x.other} in {at}")
                for x in of_kind["argument"]
            ),
            pairs_cell((name, number) for name, number in groups if number),
        )
