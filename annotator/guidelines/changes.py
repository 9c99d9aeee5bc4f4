"""What changed between two versions of a guideline: the lines, and within them the words."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

_MOST_WORDS = 2000  # of a passage that is compared word by word, which takes quadratic time


class Piece(NamedTuple):
    change: str  # kept, removed or added
    text: str


class Passage(NamedTuple):
    heading: str  # the nearest above it
    pieces: list[Piece]


def changes_between(old: str, new: str) -> list[Passage]:
    before, after = old.splitlines(), new.splitlines()
    passages, heading = [], ""
    for tag, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        removed, added = "\n".join(before[start:end]), "\n".join(after[new_start:new_end])
        if tag != "equal" and (removed.strip() or added.strip()):
            is_headed = (added or removed).lstrip().startswith("#")
            pieces = _by_word(removed.strip("\n"), added.strip("\n"))
            passages.append(Passage("" if is_headed else heading, pieces))
        heading = [heading, *re.findall(r"^#{1,6} +(.+)", added, re.MULTILINE)][-1]
    return passages


def _by_word(old: str, new: str) -> list[Piece]:
    before, after = (re.findall(r"\w+|\s+|.", text) for text in (old, new))
    if len(before) + len(after) > _MOST_WORDS:
        before, after = [old], [new]
    pieces = []
    matcher = SequenceMatcher(str.isspace, before, after, autojunk=False)
    for tag, start, end, new_start, new_end in matcher.get_opcodes():
        removed, added = "".join(before[start:end]), "".join(after[new_start:new_end])
        if tag == "equal":
            pieces.append(Piece("kept", added))
        else:
            pieces += [Piece("removed", removed), Piece("added", added)]
    return [piece for piece in pieces if piece.text]
