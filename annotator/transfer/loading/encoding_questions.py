"""The files of a load whose encoding is not clear, gathered into a few questions.

Files that chardet takes for the same encoding are one question, however many they are.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from annotator.formats.records import NAMES, EncodingQuestion
from annotator.formats.text_encodings import CODE_PAGES, DOS_PAGES, readings_of, telling_words

_FILES_NAMED = 3


@dataclass
class _Group:
    count: int = 0
    files: list[str] = field(default_factory=list)
    words: list[bytes] = field(default_factory=list)
    scores: Counter[str] = field(default_factory=Counter)


class EncodingQuestions:
    def __init__(self) -> None:
        self._groups: dict[str, _Group] = {}

    def add(self, question: EncodingQuestion) -> None:
        group = self._groups.setdefault(question.group, _Group())
        group.count += 1
        group.files = [*group.files, question.where][:_FILES_NAMED]
        group.words = telling_words([*group.words, *question.words])
        group.scores.update(question.scores)

    def summary(self) -> list[dict[str, Any]]:
        return [
            {"group": key, "count": group.count, "files": group.files}
            | {"candidates": _candidates(group, DOS_PAGES if key == NAMES else CODE_PAGES)}
            for key, group in self._groups.items()
        ]


def _candidates(group: _Group, pages: tuple[str, ...]) -> list[dict[str, Any]]:
    ranked = [*(encoding for encoding, _ in group.scores.most_common()), *pages]
    readings = readings_of(group.words, ranked)
    return [{"encoding": encoding, "words": words} for encoding, words in readings.items()]
