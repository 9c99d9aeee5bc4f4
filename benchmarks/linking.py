"""Gestures per link and per attribute, on case reports whose mentions are there already.

The scheme is the one that Suture learns from the whole corpus. Nothing is suggested.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import expect

from annotator.formats.brat.lines import Line, as_text, parse
from benchmarks import corpora
from benchmarks.browser import logged_in
from benchmarks.harness import plain_queue, suture
from benchmarks.tag_screen import TagScreen
from ml.mentions import components

_DOCUMENTS = 10


class Task(NamedTuple):
    kind: str  # relation, equivalence or attribute
    name: str  # of the type, or of an attribute's value
    mentions: tuple[str, ...]


def read(folder: Path, name: str) -> tuple[str, list[Line]]:
    text, ann = ((folder / f"{name}.{x}").read_bytes().decode() for x in ("txt", "ann"))
    return text, parse(ann, name)


def tasks_in(lines: list[Line]) -> list[Task]:
    triggers = {x.id: x.references[0][1] for x in lines if x.kind == "E"}
    kinds = {"R": "relation", "*": "equivalence", "A": "attribute"}
    tasks = (
        Task(kinds[x.kind], x.value or x.type, tuple(triggers.get(y, y) for _, y in x.references))
        for x in lines
        if x.kind in kinds
    )
    return list(dict.fromkeys(tasks))


def facts_in(text: str, lines: list[Line]) -> set[object]:
    """All that a file says but its notes, in terms of labels and characters, and not of ids."""
    ends = {x.id: (x.type, components(text, x.fragments)) for x in lines if x.kind == "T"}
    ends |= {x.id: ends[x.references[0][1]] for x in lines if x.kind == "E"}
    facts: set[object] = {*ends.values()}
    for line in (x for x in lines if x.kind not in "T#"):
        named = tuple(ends[id_] for _, id_ in line.references)
        if line.kind == "*":
            facts |= {(line.type, frozenset(two)) for two in combinations({*named}, 2)}
        else:
            facts.add((line.kind, line.type, line.value, named))
    return facts


def in_reading_order(lines: list[Line]) -> Iterator[Task]:
    """Neighbours that get the same value are one task."""
    starts = {x.id: x.fragments[0][0] for x in lines if x.kind == "T"}
    tasks, values = [], defaultdict[str, list[list[str]]](list)
    for task in sorted(tasks_in(lines), key=lambda x: starts[x.mentions[0]]):
        runs = values[task.name]
        if task.kind != "attribute":
            tasks.append(task)
        elif runs and starts[task.mentions[0]] - starts[runs[-1][0]] < 300:
            runs[-1] += task.mentions
        else:
            runs.append([*task.mentions])
    tasks += [Task("attribute", name, tuple(run)) for name, runs in values.items() for run in runs]
    for task in sorted(tasks, key=lambda x: max(starts[id_] for id_ in x.mentions)):
        in_order = tuple(sorted({*task.mentions}, key=starts.__getitem__))
        yield task if task.kind == "relation" else task._replace(mentions=in_order)


def prepare(scratch: Path, gold: Path, names: list[str]) -> None:
    """An event's line with no argument is only how brat writes a mention of its label."""
    suture(scratch / "whole", "load", "whole", gold, "--accepted")
    suture(scratch / "whole", "export", "whole", scratch / "scheme")
    (bare := scratch / "bare").mkdir()
    for conf in (scratch / "scheme").glob("*.conf"):
        conf.rename(bare / conf.name)
    for name in names:
        text, lines = read(gold, name)
        (bare / f"{name}.txt").write_bytes(text.encode())
        (bare / f"{name}.ann").write_bytes(as_text([x for x in lines if x.kind in "TE"]).encode())
    suture(scratch / "home", "load", "bench", bare, "--split", "holdout")
    plain_queue(scratch / "home", blind_percent=100)


def linking(scratch: Path, split: str) -> dict[str, float]:
    gold = corpora.unpacked("case-reports", scratch)
    ids = corpora.open_corpus("case-reports-split") / f"{split}.id"
    names = ids.read_text().split()[:_DOCUMENTS]
    prepare(scratch, gold, names)
    gestures, made = Counter[str](), Counter[str]()
    with logged_in(scratch / "home") as page:
        screen = TagScreen(page)
        page.get_by_role("button", name="Annotate").click()
        for _ in names:
            name = screen.name()
            for kind, type_, mentions in in_reading_order(read(gold, name)[1]):
                before = screen.gestures.total()
                doing = {"relation": screen.relate, "equivalence": screen.join}
                doing.get(kind, screen.give_value)(type_, mentions)
                gestures[kind] += screen.gestures.total() - before
                made[kind] += len(mentions) - (kind != "attribute")
            print(f"{name}: {dict(gestures)} for {dict(made)}", file=sys.stderr)
            screen.accept()
            expect(page.locator("h1")).not_to_have_text(name, timeout=60_000)
        page.get_by_text("No document is left open").wait_for()
    print(dict(screen.gestures.most_common()), file=sys.stderr)
    suture(scratch / "home", "export", "bench", scratch / "out")
    wrong = [facts_in(*read(gold, x)) ^ facts_in(*read(scratch / "out", x)) for x in names]
    print(*(fact for some in wrong for fact in some), sep="\n", file=sys.stderr)
    links = made["relation"] + made["equivalence"]
    return {
        "gestures_per_link": (gestures["relation"] + gestures["equivalence"]) / links,
        "gestures_per_attribute": gestures["attribute"] / made["attribute"],
        "links": links,
        "attributes": made["attribute"],
        "wrong_after_export": sum(map(len, wrong)),
    }
