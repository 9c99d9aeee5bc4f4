"""SNOMED CT's RF2 snapshots. Files' names vary by edition, so each is known by its header."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from annotator.formats.names import last_part
from annotator.formats.records import FormatError
from annotator.formats.sources import Entry
from annotator.formats.terminologies.facts import (
    Concept,
    Fact,
    Parent,
    Reading,
    Replacement,
    Standing,
    Synonym,
    Version,
)
from annotator.formats.text_encodings import likeliest_encoding, sample_of

_START = "id effectiveTime active moduleId "
_HEADERS = {
    "concepts": "definitionStatusId",
    "descriptions": "conceptId languageCode typeId term caseSignificanceId",
    "relationships": "sourceId destinationId relationshipGroup typeId characteristicTypeId "
    "modifierId",
    "languages": "refsetId referencedComponentId acceptabilityId",
    "associations": "refsetId referencedComponentId targetComponentId",
}
_KINDS = {(_START + header).casefold(): kind for kind, header in _HEADERS.items()}
_NOT_A_SNAPSHOT = re.compile(r"(Full|Delta)(?![a-z])")
_NAMED = re.compile(
    r"(sct2_(Concept|Description|Relationship)_|der2_cRefset_Language)\w*Snapshot.*\.txt"
)
_STATED_FILE = "sct2_StatedRelationship"  # large, and none of its rows counts
_FULL_NAME, _SYNONYM = "900000000000003001", "900000000000013009"
_PREFERRED, _IS_A, _STATED = "900000000000548007", "116680003", "900000000000010007"
_REPLACED_BY, _SAME_AS = "900000000000526001", "900000000000527005"
_DIALECTS = {"en-us": "900000000000509007", "en-gb": "900000000000508004"}
_TAG = re.compile(r"(.*\S) \(([^()]+)\)")
_ID = re.compile(r"[0-9]{6,18}")
_ELSEWHERE = "Is a file cut off, or is this an extension without the edition that it extends?"

_Row = tuple[Entry, int, list[str]]


def recognise(entries: Sequence[Entry]) -> list[Entry]:
    ours = []
    for entry in entries:
        name = last_part(entry.path)
        if name.lower().endswith(".txt") and not name.startswith(_STATED_FILE) and _kind(entry):
            ours.append(entry)
        elif _NAMED.fullmatch(name):
            raise FormatError(entry.where, "It is no RF2 header. Is the file cut off?", 1)
    snapshots = [entry for entry in ours if not _NOT_A_SNAPSHOT.search(last_part(entry.path))]
    if ours and not snapshots:
        raise FormatError(ours[0].where, "It is of a Full or Delta release. Give the Snapshot.")
    return snapshots


def read(entries: Sequence[Entry], reading: Reading) -> Iterator[Fact]:
    files = defaultdict(list)
    for entry in entries:
        files[_kind(entry)].append(entry)
    for kind in ("concepts", "descriptions"):
        if not files[kind]:
            raise FormatError(entries[0].where, f"The release has no file of {kind} beside it.")

    def rows(kind: str) -> Iterator[_Row]:
        return _newest_rows(files[kind], len((_START + _HEADERS[kind]).split()), reading)

    is_active: dict[str, bool] = {}
    date = ""
    for entry, line, (code, time, active, *_) in rows("concepts"):
        if code in is_active or not _ID.fullmatch(code):
            cause = "comes twice. Is this a Full release?" if code in is_active else "is no id."
            raise FormatError(entry.where, f"{code[:40]} {cause}", line)
        is_active[code], date = active == "1", max(date, time)

    def known(code: str, entry: Entry, line: int) -> str:
        if code not in is_active:
            raise FormatError(entry.where, f"There is no concept {code[:40]}. {_ELSEWHERE}", line)
        return code

    names = _Names(reading.language, rows("languages"))
    for entry, line, (id_, time, active, _, code, language, kind, term, _) in rows("descriptions"):
        date = max(date, time)
        if kind in (_FULL_NAME, _SYNONYM):
            names.add(id_, known(code, entry, line), language, kind, term, active == "1")
            if active == "1" and kind == _SYNONYM:
                yield Synonym(code, term)
    names.check(files["descriptions"][0].where)
    for code, active_now in is_active.items():
        if (named := names.of(code)) is None:
            cause = f"Concept {code} has no description. Is the file cut off?"
            raise FormatError(files["descriptions"][0].where, cause)
        yield Concept(code, *named, Standing.ACTIVE if active_now else Standing.INACTIVE)
    for entry, line, (_, _, active, _, code, parent, _, kind, how, _) in rows("relationships"):
        if active == "1" and kind == _IS_A and how != _STATED:
            yield Parent(known(code, entry, line), known(parent, entry, line))
    for _, _, (_, _, active, _, refset, code, target) in rows("associations"):
        if active == "1" and refset in (_REPLACED_BY, _SAME_AS) and code in is_active:
            yield Replacement(code, target)
    yield Version(f"{date[:4]}-{date[4:6]}-{date[6:]}" if len(date) == 8 else date)


class _Names:
    """Each concept's preferred term and semantic tag.

    The language that was asked for comes first. Within it, its dialect's preferred term, then US
    English's, then any other dialect's.
    """

    def __init__(self, asked: str, languages: Iterator[_Row]) -> None:
        self._asked = asked = asked.casefold().replace("_", "-")
        self._language = "" if asked.isdigit() else asked.partition("-")[0]
        dialect = asked if asked.isdigit() else _DIALECTS.get(asked)
        ranks = {_DIALECTS["en-us"]: 1, dialect: 0}
        self._preferred: dict[str, int] = {}
        self._is_met = not asked
        for _, _, (_, _, active, _, refset, description, acceptability) in languages:
            if active == "1" and acceptability == _PREFERRED:
                rank = ranks.get(refset, 2)
                self._preferred[description] = min(rank, self._preferred.get(description, rank))
                self._is_met = self._is_met or refset == dialect
        self._has_dialect = dialect is not None
        self._terms: dict[str, tuple[int, str]] = {}
        self._tags: dict[str, tuple[int, str]] = {}

    def add(self, id_: str, code: str, language: str, kind: str, term: str, active: bool) -> None:
        is_asked = language == self._language
        self._is_met = self._is_met or (is_asked and not self._has_dialect)
        rank = 100 * (not active) + 10 * (not is_asked) + self._preferred.get(id_, 4)
        if kind == _FULL_NAME:
            if tagged := _TAG.fullmatch(term):
                term = tagged[1]
                if rank < self._tags.get(code, (999,))[0]:
                    self._tags[code] = rank, tagged[2]
            rank = rank - rank % 10 + 3  # after a preferred synonym, and before any other
        if rank < self._terms.get(code, (999,))[0]:
            self._terms[code] = rank, term

    def check(self, where: str) -> None:
        if not self._is_met:
            raise FormatError(
                where,
                f"The release has no language “{self._asked}”. Name one such as en-GB or es, or a "
                "language reference set by its id.",
            )

    def of(self, code: str) -> tuple[str, str] | None:
        if code not in self._terms:
            return None
        return self._terms.pop(code)[1], self._tags.pop(code, (0, ""))[1]


def _kind(entry: Entry) -> str | None:
    with entry.open() as file:
        opening = file.read(1000)
    start = opening.decode(likeliest_encoding(sample_of([opening])), errors="replace")
    return _KINDS.get(" ".join(re.split("[\r\n]", start)[0].casefold().split()))


def _newest_rows(entries: list[Entry], fields: int, reading: Reading) -> Iterator[_Row]:
    """An extension restates rows of its edition. Only the largest file is never held in memory."""

    def rows(entry: Entry) -> Iterator[_Row]:
        records = reading.records(entry, "\t", fields)
        next(records, None)
        for line, cells in records:
            if cells[2] not in ("0", "1"):
                raise FormatError(entry.where, "Its third field, active, is not 0 or 1.", line)
            yield entry, line, cells

    by_size = sorted(entries, key=lambda entry: entry.size)
    held: dict[str, _Row] = {}
    for entry in by_size[:-1]:
        for row in rows(entry):
            id_, time = row[2][:2]
            if id_ not in held or time >= held[id_][2][1]:
                held[id_] = row
    for entry in by_size[-1:]:
        for row in rows(entry):
            rival = held.pop(row[2][0], None)
            yield rival if rival and rival[2][1] > row[2][1] else row
    yield from held.values()
