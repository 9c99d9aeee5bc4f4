"""SNOMED CT's RF2 snapshots. Files' names vary by edition, so each is known by its header."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from annotator.formats.names import last_part
from annotator.formats.records import FormatError
from annotator.formats.sources import Entry
from annotator.formats.terminologies.facts import (
    Association,
    Concept,
    Definition,
    Fact,
    Parent,
    Reading,
    Replacement,
    Standing,
    Synonym,
    Version,
)
from annotator.formats.terminologies.rf2_languages import Preferences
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
_FULL_NAME, _SYNONYM, _DEFINITION = "900000000000003001", "900000000000013009", "900000000000550004"
_PREFERRED, _IS_A, _STATED = "900000000000548007", "116680003", "900000000000010007"
# MOVED TO leads to a namespace, and REFERS TO from a description, so neither offers a concept.
_ASSOCIATIONS = {
    "900000000000527005": Association.SAME_AS,
    "900000000000526001": Association.REPLACED_BY,
    "900000000000530003": Association.ALTERNATIVE,
    "900000000000523009": Association.POSSIBLY_EQUIVALENT,
    "1186921001": Association.POSSIBLY_REPLACED,
    "1186924009": Association.PARTIALLY_EQUIVALENT,
    "900000000000529008": Association.SIMILAR,
    "900000000000528000": Association.WAS_A,
}
_MOVED_FROM = "900000000000525002"  # it leads from the new concept to the old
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

    preferred = (
        (x[4], x[5]) for _, _, x in rows("languages") if x[2] == "1" and x[6] == _PREFERRED
    )
    preferences = Preferences(reading.language, preferred)
    terms, tags, definitions = _Best(), _Best(), _Best()
    for entry, line, (id_, time, active, _, code, language, kind, term, _) in rows("descriptions"):
        date = max(date, time)
        rank = preferences.rank(id_, language, active == "1", kind == _FULL_NAME)
        if kind == _FULL_NAME and (tagged := _TAG.fullmatch(term)):
            term = tagged[1]
            tags.offer(code, rank, tagged[2])
        if kind in (_FULL_NAME, _SYNONYM):
            terms.offer(known(code, entry, line), rank, term)
        if active == "1" and kind == _SYNONYM:
            yield Synonym(code, term)
        elif active == "1" and kind == _DEFINITION:
            definitions.offer(code, rank, term)
    where = max(files["descriptions"], key=lambda entry: entry.size).where
    preferences.check(where)
    reading.remarks.append(preferences.note())
    for code, active_now in is_active.items():
        if not (term := terms.take(code)):
            raise FormatError(where, f"Concept {code} has no description. Is the file cut off?")
        yield Concept(code, term, tags.take(code), Standing(active_now))
        if definition := definitions.take(code):
            yield Definition(code, definition)
    for entry, line, (_, _, active, _, code, parent, _, kind, how, _) in rows("relationships"):
        if active == "1" and kind == _IS_A and how != _STATED:
            yield Parent(known(code, entry, line), known(parent, entry, line))
    for _, _, (_, _, active, _, refset, code, target) in rows("associations"):
        if active == "1" and code in is_active:
            if refset in _ASSOCIATIONS:
                yield Replacement(code, target, _ASSOCIATIONS[refset])
            elif refset == _MOVED_FROM:
                yield Replacement(target, code, Association.SAME_AS)
    yield Version(f"{date[:4]}-{date[4:6]}-{date[6:]}" if len(date) == 8 else date)


class _Best:
    """Each concept's text of the lowest rank so far."""

    def __init__(self) -> None:
        self._texts: dict[str, tuple[int, str]] = {}

    def offer(self, code: str, rank: int, text: str) -> None:
        if code not in self._texts or rank < self._texts[code][0]:
            self._texts[code] = rank, text

    def take(self, code: str) -> str:
        return self._texts.pop(code, (0, ""))[1]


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
