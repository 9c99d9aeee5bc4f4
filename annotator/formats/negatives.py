"""Which records without spans someone has finished, so that they may become true negatives.

doccano writes a file for each member, with every text in it, and `"label": []` both where they
found nothing and where they never looked. Only the rest of the export tells the two apart:

    admin.jsonl    [ ] [ ] [ ] [ ] [ ] [ ] [ ]    no span at all, so nothing here is finished
    reader.jsonl   [x] [ ] [x] [ ] [ ] [ ] [ ]    the second is; the last four were not reached
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise

from annotator.formats.spans import Foreign, Progress

# Empty records at a file's end were not reached if they are more than this, and more than twice
# as many as stand together anywhere before.
_USUAL_RUN = 2


class Verdict(Enum):
    FINISHED = auto()
    OPEN = auto()
    ELSEWHERE = auto()  # another record of the same document says more


@dataclass
class Survey:
    """What one file's records say, by their number. A key is the same for the same document."""

    where: str
    marked: dict[int, int] = field(default_factory=dict)
    empty: dict[int, tuple[int, Progress]] = field(default_factory=dict)
    is_damaged: bool = False

    @property
    def folder(self) -> str:
        return self.where.rpartition("/")[0]

    def add(self, number: int, key: int, record: Foreign) -> None:
        if record.spans:
            self.marked[number] = key
        elif record.spans is not None:
            self.empty[number] = key, record.progress


@dataclass
class Ruling:
    """On a file's empty records, by their number. `cause` is why some stay open."""

    verdicts: dict[int, Verdict] = field(default_factory=dict)
    cause: str = ""


def rule(surveys: Sequence[Survey]) -> list[Ruling]:
    """One for each of `surveys`, which are of all the JSON files of a load."""
    marked = {key for survey in surveys for key in survey.marked.values()}
    damaged = [survey for survey in surveys if survey.is_damaged]
    rulings = [
        _alone(one, marked, (x.where for x in damaged if x is not one and x.folder == one.folder))
        for one in surveys
    ]
    empty = [
        (key, number, ruling.verdicts)
        for survey, ruling in zip(surveys, rulings, strict=True)
        for number, (key, _) in survey.empty.items()
    ]
    finished = {key for key, number, verdicts in empty if verdicts[number] is Verdict.FINISHED}
    for key, number, verdicts in empty:
        if key in marked or (key in finished and verdicts[number] is Verdict.OPEN):
            verdicts[number] = Verdict.ELSEWHERE
    return rulings


def _alone(survey: Survey, marked: set[int], damaged: Iterable[str]) -> Ruling:
    unsaid = [n for n, (_, progress) in survey.empty.items() if progress is Progress.UNSAID]
    own = set(survey.marked.values())
    trusted, cause = {Progress.FINISHED, Progress.SUBMITTED}, ""
    reached = max(survey.marked, default=0)
    if not survey.marked:
        trusted, cause = {Progress.FINISHED}, "The file has no span at all"
    elif any(survey.empty[n][0] in marked and survey.empty[n][0] not in own for n in unsaid):
        cause = "The file lacks spans that another has, so its annotator did not do every text"
    elif unsaid and (other := next(iter(damaged), None)):
        cause = f"Their spans may be in the part of {other} that can't be read"
    else:
        trusted.add(Progress.UNSAID)
    verdicts = {
        number: Verdict.FINISHED if progress in trusted else Verdict.OPEN
        for number, (_, progress) in survey.empty.items()
    }
    last = [number for number in unsaid if number > reached]
    if not cause and len(last) > max(_USUAL_RUN, 2 * _longest_gap(survey.marked)):
        verdicts |= dict.fromkeys(last, Verdict.OPEN)
        cause = f"The spans stop at record {reached:,}, as where an annotator has stopped"
    return Ruling(verdicts, cause)


def _longest_gap(numbers: Iterable[int]) -> int:
    return max((after - before - 1 for before, after in pairwise([0, *numbers])), default=0)
