"""A project's accepted reference work at one moment, as the trainer reads it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from annotator.annotations.detail_rows import details_by_set
from annotator.annotations.documents import accepted, in_batches
from annotator.annotations.selectors import mentions_by_set
from annotator.corpus.models import Project, Split
from annotator.database.snapshot import snapshot
from annotator.formats.learnable import learnable
from annotator.projects.type_marks import marks_by_type
from ml.mentions import TypeKey, plain_detail
from ml.selection import words_in


class Work(NamedTuple):
    set_id: int
    revision: int
    is_aided: bool
    text: str
    mentions: list[Any]  # each a label and its fragments
    details: Sequence[Any] = ()  # each a `plain_detail`
    unannotated: Sequence[TypeKey] = ()

    @property
    def example(self) -> list[Any]:
        return [self.text, self.mentions, self.details, self.unannotated]


class Snapshot(NamedTuple):
    train: list[Work]
    holdout: list[Work]

    @property
    def ids(self) -> dict[str, list[list[int]]]:
        """What a model version keeps of it."""
        return {name: [[x.set_id, x.revision] for x in xs] for name, xs in self._asdict().items()}

    @property
    def words(self) -> int:
        return words_of(self.train)


def words_of(works: Sequence[Work]) -> int:
    return sum(words_in(work.text) for work in works)


def take_snapshot(project: Project) -> Snapshot:
    taken = Snapshot([], [])
    with snapshot():
        marks = marks_by_type(project)
        for ids in in_batches(accepted(project), most=500, characters=2_000_000):
            columns = (
                "split",
                "set_id",
                "work__revision",
                "work__is_aided",
                "text",
                "work__looked_for",
            )
            rows = list(accepted(project).filter(pk__in=ids).values_list(*columns))
            mentions = mentions_by_set(row[1] for row in rows)
            details = details_by_set(row[1] for row in rows)
            for split, set_id, revision, is_aided, text, looked_for in rows:
                own = [(mention.label, mention.fragments) for mention in mentions[set_id]]
                side = taken.train if split == Split.TRAIN else taken.holdout
                said = list(learnable(mentions[set_id], details[set_id]))
                types, known = {x.type for x in said}, set(looked_for or ())
                others = [x for x in marks if x not in types and known.isdisjoint(marks[x])]
                plain = list(map(plain_detail, said))
                side.append(Work(set_id, revision, is_aided, text, own, plain, others))
    return taken
