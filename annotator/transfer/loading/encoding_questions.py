"""The files of a load whose encoding is not clear, gathered into questions.

Files that seem to be in the same encoding form a group, but may well differ. So a few are asked
about one by one. Many are one question, which also holds a question for each of its first files.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from annotator.formats.records import FILE, NAMES, EncodingQuestion
from annotator.formats.text_encodings import CODE_PAGES, DOS_PAGES, readings_of, telling_words

_FILES_NAMED = 3
_FEW_FILES = 10
_MOST_BY_FILE = 50  # of a group; as those are answered, the next take their place


@dataclass
class _Group:
    count: int = 0
    first: list[EncodingQuestion] = field(default_factory=list)
    words: list[bytes] = field(default_factory=list)
    scores: Counter[str] = field(default_factory=Counter)


class EncodingQuestions:
    def __init__(self) -> None:
        self._groups: dict[str, _Group] = {}

    def add(self, question: EncodingQuestion) -> None:
        group = self._groups.setdefault(question.group, _Group())
        group.count += 1
        if len(group.first) < _MOST_BY_FILE:
            group.first.append(question)
        group.words = telling_words([*group.words, *question.words])
        group.scores.update(question.scores)

    def summary(self) -> list[dict[str, Any]]:
        questions: list[dict[str, Any]] = []
        for key, group in self._groups.items():
            by_file = [] if key == NAMES else [_about_file(x) for x in group.first]
            if by_file and group.count <= _FEW_FILES:
                questions += [question | {"by_file": []} for question in by_file]
            else:
                questions.append(_about_group(key, group) | {"by_file": by_file})
        return questions


def _about_file(question: EncodingQuestion) -> dict[str, Any]:
    alone = _Group(1, [question], list(question.words), Counter(question.scores))
    return _about_group(FILE + question.where, alone)


def _about_group(key: str, group: _Group) -> dict[str, Any]:
    ranked = (encoding for encoding, _ in group.scores.most_common())
    readings = readings_of(group.words, ranked, DOS_PAGES if key == NAMES else CODE_PAGES)
    return {
        "group": key,
        "count": group.count,
        "files": [question.where for question in group.first[:_FILES_NAMED]],
        "candidates": [{"encoding": name, "words": words} for name, words in readings.items()],
    }
