"""MedDRA's ASCII files. Coders choose a current LLT, and each PT is also an LLT with its code."""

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
    Version,
    checked_code,
)
from annotator.formats.text_encodings import CODE_PAGES, EncodingChoice

_NEEDED = ("llt.asc", "pt.asc", "mdhier.asc")
_RELEASE = "meddra_release.asc"
_LEVELS = ("HLT", "HLGT", "SOC")


def recognise(entries: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in entries if _name(entry) in (*_NEEDED, _RELEASE)]


def read(entries: Sequence[Entry], reading: Reading) -> Iterator[Fact]:
    files: dict[str, Entry] = {}
    for entry in map(_western_if_doubtful, entries):
        if (first := files.setdefault(_name(entry), entry)) is not entry:
            raise FormatError(entry.where, f"There is also {first.where}. Give one release.")
    if missing := [name for name in _NEEDED if name not in files]:
        raise FormatError(entries[0].where, f"MedDRA also needs {' and '.join(missing)}.")
    llt, pt, hierarchy = (files[name] for name in _NEEDED)
    preferred = {cells[0]: cells[1] for _, cells in reading.records(pt, "$", 11, closed=True)}

    paths: dict[str, str] = {}
    for line, cells in reading.records(hierarchy, "$", 12, closed=True):
        codes, names = cells[:4], cells[4:8]
        if codes[0] not in preferred:
            cause = f"PT {codes[0][:20]} is not in pt.asc. Is that file cut off?"
            raise FormatError(hierarchy.where, cause, line)
        if cells[11] == "Y" or codes[0] not in paths:
            paths[codes[0]] = " › ".join(reversed(names))
        for below, code, name, level in zip(codes, codes[1:], names[1:], _LEVELS, strict=False):
            yield Concept(code, name, level, Standing.GROUPING)
            yield Parent(below, code)

    unseen = set(preferred)
    for line, cells in reading.records(llt, "$", 11, closed=True):
        code, name, its_pt, currency = (
            checked_code(cells[0], llt.where, line),
            *cells[1:3],
            cells[9],
        )
        if its_pt not in paths:
            cause = f"PT {its_pt[:20]} is not in pt.asc and mdhier.asc. Is one of them cut off?"
            raise FormatError(llt.where, cause, line)
        if currency not in ("Y", "N"):
            raise FormatError(llt.where, "Its tenth field, the currency, is not Y or N.", line)
        unseen.discard(code)
        yield Concept(code, name, paths[its_pt], Standing(currency == "Y"))
        if code != its_pt:
            yield Parent(code, its_pt)
            if currency == "N":
                yield Replacement(code, its_pt)
    if unseen:
        raise FormatError(llt.where, f"PT {min(unseen)} has no LLT. Is the file cut off?")
    for _, release in reading.lines(files[_RELEASE]) if _RELEASE in files else ():
        yield Version(release.partition("$")[0].strip())
        break


def _western_if_doubtful(entry: Entry) -> Entry:
    """English MedDRA has too few accents to tell its code page by, which is the Western one."""
    given = entry.encodings.given if entry.encodings else None
    return entry._replace(encodings=EncodingChoice(given, dict.fromkeys(CODE_PAGES, "cp1252")))


def _name(entry: Entry) -> str:
    return last_part(entry.path).lower()
