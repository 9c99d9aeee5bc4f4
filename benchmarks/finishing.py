"""The gestures to finish every mention, attribute and link of case reports, with and without help.

The same scripted annotator does both, sentence by sentence: first its mentions, then the details
among all that they have read. Equivalences are no part of the task.
"""

import shutil
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import ml
from benchmarks import corpora
from benchmarks.browser import logged_in
from benchmarks.finding_screen import FindingScreen, Seen
from benchmarks.harness import plain_queue, suture
from benchmarks.trained_projects import case_reports, load, model_in, trained_home
from ml.details.scheme import Scheme
from ml.details.scoring import distinct_details
from ml.mentions import place
from ml.scoring import distinct

_DOCUMENTS = 10
_TRIES = 4  # at one mention or detail. One that doesn't come right then shows in the export.
_Fact = TypeVar("_Fact", ml.Mention, ml.Detail)
# With SPLIT=dev the documents are there already, as finished work.
_DELETE = """
from annotator.transfer.deleting import delete_documents
for document in Document.objects.filter(name__in={}):
    delete_documents(project=document.project, ids=[document.pk], user=None)"""


def _meet(one: ml.Mention, other: ml.Mention) -> bool:
    return not one.characters.isdisjoint(other.characters)


def _start(x: ml.Mention | ml.Detail) -> int:
    if isinstance(x, ml.Mention):
        return x.fragments[0][0]
    return max(_start(x.mention), _start(x.target or x.mention))


class Finisher:
    def __init__(self, screen: FindingScreen, gold: ml.Example) -> None:
        self._screen, self._text = screen, gold.text
        self._mentions, self._details = {*gold.mentions}, {*gold.details}
        self._tried = Counter[ml.Mention | ml.Detail]()
        self._end = 0  # of what has been read

    def finish(self) -> None:
        self._screen.text = self._text
        for line in self._text.splitlines(keepends=True):
            self._end += len(line)
            while self._mend_a_mention(self._screen.look()):
                pass
            self._screen.wait_for_details()
            while self._mend_a_detail(self._screen.look()):
                pass
        self._screen.read_to_the_end()

    def _next(self, some: Iterable[_Fact]) -> _Fact | None:
        due = (x for x in some if _start(x) < self._end and self._tried[x] < _TRIES)
        if found := min(due, key=lambda x: (_start(x), repr(x)), default=None):
            self._tried[found] += 1
        return found

    def _mend_a_mention(self, seen: Seen) -> bool:
        """Drawing comes first, since it may replace what is wrong."""
        wrong = seen.mentions.keys() - self._mentions
        if missing := self._next(self._mentions - seen.mentions.keys()):
            self._make(missing, sorted((x for x in wrong if _meet(x, missing)), key=place), seen)
        elif needless := self._next(wrong):
            self._screen.drop(needless, seen)
        return bool(missing or needless)

    def _make(self, wanted: ml.Mention, near: list[ml.Mention], seen: Seen) -> None:
        screen, (first, *others) = self._screen, wanted.fragments
        if same := next((x for x in near if x.fragments == wanted.fragments), None):
            screen.take(same, seen)
        else:
            alike = [x for x in near if x.label == wanted.label and x not in seen.annotations]
            if alike and seen.label != wanted.label:
                screen.take(alike[0], seen)  # a drag takes the focused suggestion's label
            screen.drag(first)
            for piece in others:
                screen.drag(piece, "Shift")
        if screen.look().focused != wanted:
            screen.give_label(wanted.label)

    def _mend_a_detail(self, seen: Seen) -> bool:
        there = seen.mentions.keys()
        lacking = self._details - seen.made - seen.suggested.keys()
        if missing := self._next(x for x in lacking if {x.mention, x.target or x.mention} <= there):
            if missing.target:
                ends = [seen.mentions[x] for x in (missing.mention, missing.target)]
                self._screen.relate(missing.name, ends)
            else:
                self._screen.set_value(missing, seen)
        elif wrong := self._next(seen.suggested.keys() - self._details):
            self._screen.reject_detail(wrong, seen)
        return bool(missing or wrong)


def _task(example: ml.Example, labels: set[str], scheme: Scheme) -> ml.Example:
    """Without what the project's scheme lacks, or the editor can't say."""
    mentions = {x for x in distinct(example.text, example.mentions) if x.label in labels}
    details = distinct_details(example.text, example.details)
    sound = [x for x in details if scheme.allows(x) and x.mention != x.target]
    print(f"{len(details) - len(sound)} of {len(details)} details are left out", file=sys.stderr)
    return ml.Example(example.text, sorted(mentions), sound)


def _work_through(home: Path, tasks: dict[str, ml.Example], *, aided: bool) -> tuple[int, int]:
    """The gestures, and the mentions and details in which the export differs from the gold."""
    plain_queue(home, blind_percent=0 if aided else 100)
    with logged_in(home) as page:
        screen = FindingScreen(page)
        page.get_by_role("button", name="Annotate").click()
        for at in range(len(tasks)):
            name = screen.name()
            if aided and not at:
                screen.press("|")  # all arcs, by which suggested links are checked
            Finisher(screen, tasks[name]).finish()
            screen.finish()
            print(f"{name}: {screen.gestures.total()} gestures so far", file=sys.stderr)
        page.get_by_text("No document is left open").wait_for()
    print(dict(screen.gestures.most_common()), file=sys.stderr)
    suture(home, "export", "bench", out := home.with_name(f"{home.name}-export"))
    wrong: list[object] = []
    for task, made in zip(tasks.values(), corpora.whole_examples(out, tasks), strict=True):
        wrong += {*task.mentions} ^ distinct(task.text, made.mentions)
        wrong += {*task.details} ^ distinct_details(task.text, made.details)
    print(*wrong, sep="\n", file=sys.stderr)
    return screen.gestures.total(), len(wrong)


def assisted_vs_by_hand(scratch: Path, split: str) -> dict[str, float]:
    corpus = case_reports(scratch)
    home, names = trained_home(corpus, scratch / "aided"), corpus.names(split)[:_DOCUMENTS]
    labels = {
        x.label for side in ("train", "dev") for y in corpus.examples(side) for x in y.mentions
    }
    scheme = model_in(home)[1]
    examples = corpora.whole_examples(corpus.folder, names)
    tasks = {name: _task(x, labels, scheme) for name, x in zip(names, examples, strict=True)}
    # As the holdout, so that the phrase memory learns nothing from them.
    suture(home, "shell", "--command", _DELETE.format(names))
    load(home, corpus, names, "--text-only", "--split", "holdout")
    unaided = shutil.copytree(home, scratch / "unaided")
    suture(home, "preannotate", "bench")
    assisted, wrong = _work_through(home, tasks, aided=True)
    by_hand, wrong_by_hand = _work_through(unaided, tasks, aided=False)
    return {
        "assisted_vs_by_hand": assisted / by_hand,
        "assisted_gestures": assisted,
        "by_hand_gestures": by_hand,
        "wrong_after_export": wrong + wrong_by_hand,
    }
