"""Which records without spans someone has finished, and whose readings a text has.

doccano writes a file for each member, with every text in it, and `"label": []` both where they
found nothing and where they never looked. Only the rest of the export tells the two apart:

    admin.jsonl    [ ] [ ] [ ] [ ] [ ] [ ] [ ]    no span at all, so nothing here is finished
    reader.jsonl   [x] [ ] [x] [x] [ ] [x] [ ]    they went through it, so the empty ones are
    browser.jsonl  [x] [ ] [ ] [ ] [ ] [ ] [x]    they may have jumped ahead, so none is
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from annotator.formats.spans import Foreign, Progress

_LONGEST_RUN = 2  # of empty records in a file that someone has gone through


class Verdict(Enum):
    FINISHED = auto()
    OPEN = auto()
    ELSEWHERE = auto()  # another record of the same document says more


class Reading(NamedTuple):
    reader: str
    numbered: str  # the name that its place in its file gives the document


@dataclass
class Survey:
    """What one file's records say, by their number. A key is the same for the same document."""

    where: str
    marked: dict[int, int] = field(default_factory=dict)
    empty: dict[int, tuple[int, Progress]] = field(default_factory=dict)
    readings: dict[int, Reading] = field(default_factory=dict)  # of all but the unfinished
    answered: set[int] = field(default_factory=set)  # with answers about the whole document
    is_damaged: bool = False

    @property
    def folder(self) -> str:
        return self.where.rpartition("/")[0]

    def add(self, number: int, key: int, record: Foreign, reading: Reading) -> None:
        if record.progress is not Progress.UNFINISHED:
            self.readings[number] = reading
            if record.answers:
                self.answered.add(number)
        if record.spans:
            self.marked[number] = key
        elif record.spans is not None:
            self.empty[number] = key, record.progress


@dataclass
class Ruling:
    """On a file's empty records, by their number. `cause` is why some stay open."""

    verdicts: dict[int, Verdict] = field(default_factory=dict)
    cause: str = ""
    readings: dict[int, Reading] = field(default_factory=dict)  # of texts with several readers


class _Record(NamedTuple):
    number: int
    ruling: Ruling  # on its file
    reading: Reading | None  # None if its person did not finish it
    if_empty: Verdict | None = None  # what it is by itself, if it has no spans


def rule(surveys: Sequence[Survey], *, all_read: bool = False) -> list[Ruling]:
    """One for each of `surveys`, which are of all the JSON files of a load.

    With `all_read`, the person who loads them says that every text was read.
    """
    marked = {key for survey in surveys for key in survey.marked.values()}
    damaged = [survey for survey in surveys if survey.is_damaged]
    rulings = [
        _alone(
            one,
            marked,
            (x.where for x in damaged if x is not one and x.folder == one.folder),
            all_read=all_read,
        )
        for one in surveys
    ]
    by_file = [
        _read_by_its_person(survey, ruling, all_read=all_read)
        for survey, ruling in zip(surveys, rulings, strict=True)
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
    _name_readers(surveys, rulings, by_file)
    return rulings


def _name_readers(surveys: Sequence[Survey], rulings: list[Ruling], read: list[set[int]]) -> None:
    """Settle the texts that have several records. `read` has each file's finished empty ones."""
    by_text: dict[int, list[_Record]] = defaultdict(list)
    for survey, ruling in zip(surveys, rulings, strict=True):
        for number, key in survey.marked.items():
            by_text[key].append(_Record(number, ruling, survey.readings.get(number)))
    for survey, ruling, finished in zip(surveys, rulings, read, strict=True):
        for number, (key, _) in survey.empty.items():
            is_read = number in finished or number in survey.answered
            verdict = Verdict.FINISHED if number in finished else Verdict.OPEN
            reading = survey.readings.get(number) if is_read else None
            by_text[key].append(_Record(number, ruling, reading, verdict))
    for records in (x for x in by_text.values() if len(x) > 1):
        # A person's spans go before an empty record of theirs.
        by_reader = {x.reading.reader: x.reading for x in reversed(records) if x.reading}
        if not by_reader:
            continue
        numbered = next(x.reading.numbered for x in records if x.reading)
        for number, ruling, reading, if_empty in records:
            if not reading or (if_empty and by_reader[reading.reader] is not reading):
                ruling.verdicts[number] = Verdict.ELSEWHERE
                continue
            if if_empty:
                ruling.verdicts[number] = if_empty
            if len(by_reader) > 1:
                ruling.readings[number] = Reading(reading.reader, numbered)


def _read_by_its_person(survey: Survey, ruling: Ruling, *, all_read: bool) -> set[int]:
    """That every text was read does not mean that an idle member read it, or one who stopped."""
    finished = {n for n, verdict in ruling.verdicts.items() if verdict is Verdict.FINISHED}
    unsaid = [n for n, (_, progress) in survey.empty.items() if progress is Progress.UNSAID]
    if all_read and (not survey.marked or _may_have_stopped_or_jumped(survey.marked, unsaid)):
        return finished.difference(unsaid)
    return finished


def _alone(survey: Survey, marked: set[int], damaged: Iterable[str], *, all_read: bool) -> Ruling:
    unsaid = [n for n, (_, progress) in survey.empty.items() if progress is Progress.UNSAID]
    own = set(survey.marked.values())
    trusted, cause = {Progress.FINISHED, Progress.SUBMITTED}, ""
    if unsaid and (other := next(iter(damaged), None)):
        cause = f"Their spans may be in the part of {other} that can't be read"
    elif all_read:
        trusted.add(Progress.UNSAID)
    elif not survey.marked:
        trusted, cause = {Progress.FINISHED}, "The file has no span at all"
    elif any(survey.empty[n][0] in marked and survey.empty[n][0] not in own for n in unsaid):
        cause = "The file lacks spans that another has, so its annotator did not do every text"
    elif _may_have_stopped_or_jumped(survey.marked, unsaid):
        cause = "Several stand together, as where an annotator has stopped or jumped ahead"
    else:
        trusted.add(Progress.UNSAID)
    verdicts = {
        number: Verdict.FINISHED if progress in trusted else Verdict.OPEN
        for number, (_, progress) in survey.empty.items()
    }
    return Ruling(verdicts, cause)


def _may_have_stopped_or_jumped(marked: Collection[int], empty: Sequence[int]) -> bool:
    runs = zip(empty, empty[_LONGEST_RUN:], strict=False)
    last_marked = max(marked)
    has_tail = sum(number > last_marked for number in empty) > 1
    return has_tail or any(last - first == _LONGEST_RUN for first, last in runs)
