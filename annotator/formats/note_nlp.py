"""The table NOTE_NLP of OMOP's common data model, version 5.4: a row for each mention and code."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import count

from annotator.formats.code_names import written_name
from annotator.formats.columns import plain
from annotator.formats.document_fields import values_of_fields
from annotator.formats.records import Detail, Outgoing, holding
from annotator.formats.scheme import Scheme

HEADER = (
    *("note_nlp_id", "note_id", "section_concept_id", "snippet", "offset", "lexical_variant"),
    *("note_nlp_concept_id", "note_nlp_source_concept_id", "nlp_system", "nlp_date"),
    *("nlp_datetime", "term_exists", "term_temporal", "term_modifiers"),
)
_NOT_SO = {"negated", "hypothetical", "someone_elses", "uncertain"}
_AROUND = 60  # characters of a snippet, on each side
_ID = re.compile("[0-9]{1,18}")


class NoteNlp:
    def __init__(self, scheme: Scheme) -> None:
        self._meanings = {(x.name, y.name): y.meaning for x in scheme.attributes for y in x.values}
        self._now, self._ids = datetime.now(UTC), count(1)
        self.without_id = 0  # documents

    def content(self, documents: Iterable[Outgoing]) -> Iterator[bytes]:
        """It is for a database, so it has no byte-order mark and no guard against formulas."""
        yield (",".join(HEADER) + "\n").encode()
        for document in documents:
            csv.writer(buffer := io.StringIO(), lineterminator="\n").writerows(self._rows(document))
            yield buffer.getvalue().encode()

    @property
    def summary(self) -> str:
        return (
            f"Documents with neither a note_id nor a number for a name: {self.without_id:,}. "
            "They have negative ids, which match no note, and their names in term_modifiers."
        ) * bool(self.without_id)

    def _rows(self, document: Outgoing) -> Iterator[list[object]]:
        text, sure = document.text, document.confidences
        given = [x for key, x in document.metadata.items() if plain(key) == "noteid"]
        note_id = next((int(x) for x in given or [document.name] if _ID.fullmatch(x)), None)
        self.without_id += note_id is None
        system = f"Suture {version('suture')}, {'suggested' if sure else document.status}"
        words = {x.id: " ".join(text[a:b] for a, b in x.fragments) for x in document.mentions}
        said, fields = defaultdict(list), values_of_fields(document)
        for detail in holding(document.details, words).values():
            said[detail.mention].append(detail)
        for mention in document.mentions:
            own = [x for x in said[mention.id] if not x.event or x.kind == "argument"]
            start, end = min(mention.fragments)[0], max(mention.fragments)[1]
            meanings = {
                self._meanings.get((x.name, x.value or "")) for x in own if x.kind == "attribute"
            }
            modifiers = [("document", document.name)] if note_id is None else []
            modifiers += [("label", mention.label)]
            modifiers += [("fragments", " ".join(f"{a}-{b}" for a, b in mention.fragments))]
            if sure and mention.id in sure.mentions:
                modifiers.append(("confidence", str(sure.mentions[mention.id])))
            others = [pair for x in own if (pair := _modifier(x, words, fields))]
            codes: list[Detail | None] = [x for x in own if x.kind == "code"]
            for code in codes or [None]:
                coded = (
                    [("code", written_name(code.name)), ("term", code.value or "")] if code else []
                )
                pairs = (f"{_bare(x)}={_bare(y)}" for x, y in (*modifiers, *coded, *others))
                yield [
                    next(self._ids),
                    -self.without_id if note_id is None else note_id,
                    0,
                    _line(text[max(start - _AROUND, 0) : end + _AROUND])[:250],
                    start,
                    _line(words[mention.id])[:250] or " ",
                    _concept_id(code),
                    0,
                    system,
                    f"{self._now:%Y-%m-%d}",
                    f"{self._now:%Y-%m-%d %H:%M:%S}",
                    "N" if meanings & _NOT_SO else "Y",
                    "past" if "historical" in meanings else "present",
                    ",".join(pairs)[:2000],
                ]


def _modifier(x: Detail, words: dict[str, str], fields: dict[str, str]) -> tuple[str, str] | None:
    if x.kind == "attribute":
        return x.name, x.value or "true"
    if x.kind == "field_link":
        return x.name, fields.get(x.value or "", "")
    return (x.name, words[x.other]) if x.kind in ("relation", "argument") else None


def _concept_id(code: Detail | None) -> int:
    """Only a terminology named OMOP has its ids. 0 is the model's word for no matching concept."""
    terminology, _, own = code.name.partition(":") if code else ("", "", "")
    return int(own) if terminology.upper() == "OMOP" and _ID.fullmatch(own) else 0


def _line(text: str) -> str:
    return " ".join(text.split())


def _bare(text: str) -> str:
    return _line(re.sub("[,=]", " ", text))
