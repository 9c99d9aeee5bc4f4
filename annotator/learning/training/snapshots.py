"""A project's accepted reference work at one moment, as the trainer reads it."""

from typing import Any, NamedTuple

from annotator.annotations.documents import accepted, in_batches
from annotator.annotations.selectors import mentions_by_set
from annotator.corpus.models import Project, Split
from annotator.database.snapshot import snapshot
from ml.selection import words_in


class Work(NamedTuple):
    set_id: int
    revision: int
    is_aided: bool
    text: str
    mentions: list[Any]  # each a label and its fragments

    @property
    def example(self) -> list[Any]:
        return [self.text, self.mentions]


class Snapshot(NamedTuple):
    train: list[Work]
    holdout: list[Work]

    @property
    def ids(self) -> dict[str, list[list[int]]]:
        """What a model version keeps of it."""
        return {name: [[x.set_id, x.revision] for x in xs] for name, xs in self._asdict().items()}

    @property
    def words(self) -> int:
        return sum(words_in(work.text) for work in self.train)


def take_snapshot(project: Project) -> Snapshot:
    taken = Snapshot([], [])
    with snapshot():
        for ids in in_batches(accepted(project), most=500, characters=2_000_000):
            columns = ("split", "set_id", "work__revision", "work__is_aided", "text")
            rows = list(accepted(project).filter(pk__in=ids).values_list(*columns))
            mentions = mentions_by_set(row[1] for row in rows)
            for split, set_id, revision, is_aided, text in rows:
                own = [(mention.label, mention.fragments) for mention in mentions[set_id]]
                side = taken.train if split == Split.TRAIN else taken.holdout
                side.append(Work(set_id, revision, is_aided, text, own))
    return taken
