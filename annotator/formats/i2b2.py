"""The medication entries of i2b2 2009, as brat's lines.

    m="iron ... tablets" 3:1 3:1,3:4 3:4||do="nm"||…

Lines count from 1, and the words between blanks from 0, with the last one included. Some offsets
are wrong, so each is checked against its quotation.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from annotator.formats.brat.lines import as_text, text_bound
from annotator.formats.records import FormatError, Remark
from ml.mentions import Fragments

LABELS = {
    "m": "Medication",
    "do": "Dosage",
    "mo": "Mode",
    "f": "Frequency",
    "du": "Duration",
    "r": "Reason",
}
_FIELD = re.compile(r'\s*(\w+)\s*=\s*"(.*)"\s*((?:\d{1,7}:\d{1,7}[\s,]*)*)')
_NEAR = 1  # lines, within which a quotation is looked for


def is_i2b2(first_line: str) -> bool:
    return bool(re.match(r'\s*m=".*"\s*(\d+:\d+|\|\|)', first_line))


def i2b2_as_ann(lines: list[str], text: str, where: str) -> tuple[str, list[Remark]]:
    note, remarks = _Note(text), []
    mentions: dict[
        tuple[str, Fragments], str
    ] = {}  # entries may share one. Its quotation, if wrong.
    for number, label, quoted, places in _fields(lines, where):
        at = f"{where}, line {number}"
        given = note.covered(places)
        if given and _bare(" ".join(text[s:e] for s, e in given)) == _bare(quoted):
            mentions[label, _trimmed(given, quoted, text)] = ""
        elif moved := note.search(quoted, places):
            mentions[label, _trimmed(moved, quoted, text)] = ""
            remarks.append(
                Remark("repaired", at, f"The {label} was moved to the words that it quotes.")
            )
        elif given:
            mentions.setdefault((label, given), " ".join(quoted.split()) or "?")
        else:
            remarks.append(
                Remark("flagged", at, f"The {label} is not in the note, and is left out.")
            )
    ann = []
    for number, ((label, fragments), wrong) in enumerate(mentions.items(), start=1):
        line = as_text([text_bound(f"T{number}", label, fragments, text)])
        # With its own quotation, it is flagged as in any .ann whose offsets disagree.
        ann.append("\t".join([*line.split("\t")[:2], f"{wrong}\n"]) if wrong else line)
    return "".join(ann), remarks


def _fields(lines: list[str], where: str) -> Iterator[tuple[int, str, str, list[tuple[int, int]]]]:
    for number, line in enumerate(lines, start=1):
        for field in filter(str.strip, line.split("||")):
            found = _FIELD.fullmatch(field)
            places = re.findall(r"(\d+):(\d+)", found[3]) if found else []
            is_due = found and found[1] in LABELS and found[2] != "nm"
            if not found or len(places) % 2 or (is_due and not places):
                cause = 'A field is not like m="aspirin" 3:1 3:1, with a start and an end.'
                raise FormatError(where, cause, number)
            if is_due:
                yield number, LABELS[found[1]], found[2], [(int(a), int(b)) for a, b in places]


def _trimmed(fragments: Fragments, quoted: str, text: str) -> Fragments:
    """Without the punctuation that clings to its last word, unless that is quoted too."""
    start, end = fragments[-1]
    if quoted.strip()[-1:].isalnum():
        end = start + (len(text[start:end].rstrip(".,;:")) or end - start)
    return (*fragments[:-1], (start, end))


def _bare(words: str) -> str:
    return "".join(filter(str.isalnum, words.lower()))


class _Note:
    def __init__(self, text: str) -> None:
        self._text = text
        edges = [0, *(end.end() for end in re.finditer("\r\n?|\n", text)), len(text)]
        found = re.compile(r"[^\s\ufeff]+").finditer
        self._lines = [[], *([word.span() for word in found(text, *x)] for x in pairwise(edges))]

    def covered(self, places: list[tuple[int, int]]) -> Fragments:
        """Nothing, if a place is not in the note."""
        try:
            words = [self._lines[line][word] for line, word in places]
        except IndexError:
            return ()
        pieces = tuple((a[0], b[1]) for a, b in zip(words[::2], words[1::2], strict=True))
        return pieces if all(start < end for start, end in pieces) else ()

    def search(self, quoted: str, places: list[tuple[int, int]]) -> Fragments:
        """Nothing, unless each piece of the quotation stands just once near its place."""
        pieces, found = re.split(r"\.{3,}|…", quoted), []
        if len(pieces) != len(places) // 2:
            return ()
        for piece, (first, _), (last, _) in zip(pieces, places[::2], places[1::2], strict=True):
            near = [
                x for line in self._lines[max(first - _NEAR, 0) : last + _NEAR + 1] for x in line
            ]
            size = len(piece.split())
            spans = [(a[0], b[1]) for a, b in zip(near, near[max(size - 1, 0) :], strict=False)]
            same = [x for x in spans if _bare(self._text[slice(*x)]) == _bare(piece) != ""]
            if len(same) != 1:
                return ()
            found += same
        return tuple(found)
