"""Annotations that a model which has not trained on them disputes.

A dispute is a group of overlapping mentions that only the annotator or only the model has. It is
strong when the annotator's reading needs an action that the model finds very unlikely, the model
is sure of its own, and few mentions differ: a slip is small, and a matter of taste seldom is.

A mention's details are disputed if the model is sure of one that it lacks, or all but rules out a
common value that it has.
"""

import math
import random
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from ml.batching import batches
from ml.details.heads import Heads
from ml.details.layout import Layout, TokenVectors
from ml.details.scheme import Answer, answer_of
from ml.details.scoring import distinct_details
from ml.details.suggesting import Suggester
from ml.errors import ModelError
from ml.interface import OnProgress, Progress, Settings
from ml.mentions import Detail, Example, Mention, Opinion, sharing
from ml.scoring import distinct
from ml.selection import words_in
from ml.systems import train

STRONG = 6.0  # a weaker dispute is seldom about a slip
_FOLDS = 2
_MOST_WORDS = 50_000  # that a fold's model trains on
_PASSES = 100_000  # words of training for each, on enough text
_READ_AT_ONCE = 200_000  # characters, or one document
_LONGEST_LESSON = 5_000  # words of one document, once the budget can't hold all
_EACH_MENTION = 3.0  # nats
_SURE = {"attribute": 0.95, "relation": 0.99, "argument": 0.99}
_COMMON = 20  # uses of a value in training


class LabelError(NamedTuple):
    strength: float
    annotated: tuple[Mention, ...]
    proposed: tuple[Mention, ...]  # in their place
    # If there are any, `annotated` is only the mention that they are about.
    annotated_details: tuple[Detail, ...] = ()
    proposed_details: tuple[Detail, ...] = ()


def disputes(example: Example, opinion: Opinion, surprise: Mapping[int, float]) -> list[LabelError]:
    gold = distinct(example.text, example.mentions)
    suggested = distinct(example.text, (s.mention for s in opinion.suggestions))
    offsets = sorted(surprise)
    found = []
    for group in sharing(sorted(gold ^ suggested)):
        first = bisect_left(offsets, min(mention.fragments[0][0] for mention in group))
        # The token after them is read too: there a mention that is too short should have gone on.
        last = bisect_left(offsets, max(mention.fragments[-1][1] for mention in group))
        nats = max((surprise[at] for at in offsets[first : last + 1]), default=0.0)
        chance = min((opinion.chances.get(m, 0.0) for m in group - gold), default=0.0)
        chance = min(max(chance, 1e-3), 1 - 1e-3)
        strength = nats + math.log(chance / (1 - chance)) - _EACH_MENTION * (len(group) - 1)
        found.append(LabelError(strength, tuple(sorted(group & gold)), tuple(sorted(group - gold))))
    return found


def detail_disputes(
    example: Example, heads: Heads, vectors: TokenVectors, uses: Counter[Answer]
) -> Iterator[LabelError]:
    """`uses` counts the answers that the heads have trained on."""
    gold = distinct_details(example.text, example.details)
    mentions = distinct(example.text, example.mentions)
    chances = Suggester(Layout.of(example.text), mentions, None).chances(heads, vectors)
    groups: dict[tuple[Mention, str], list[Detail]] = defaultdict(list)
    for x in sorted({*gold, *chances}, key=repr):
        is_doubted = x in gold and x not in chances
        is_missed = x not in gold and chances[x] >= _SURE[x.kind]
        if (is_doubted or is_missed) and x.type not in example.unannotated:
            groups[x.mention, x.name if x.kind == "attribute" else ""].append(x)
    for (mention, attribute), group in groups.items():
        own, other = ([x for x in group if (x in gold) == side] for side in (True, False))
        if other or (attribute and uses[answer_of(own[0])] >= _COMMON):
            surplus = max((chances[x] - _SURE[x.kind] for x in other), default=0.0)
            strength = STRONG + 2 * bool(own and other) + 20 * surplus
            yield LabelError(strength, (mention,), (), tuple(own), tuple(other))


def cross_examine(
    examples: Sequence[Example],
    holdout: Sequence[Example],
    settings: Settings,
    on_progress: OnProgress,
) -> list[list[LabelError]]:
    """By example, the holdout's last. Each half is read by a model that trained on the other."""
    texts = sorted({example.text for example in examples})
    random.Random(settings.seed).shuffle(texts)
    fold_of = {text: number % _FOLDS for number, text in enumerate(texts)}
    every = [*examples, *holdout]
    found: list[list[LabelError]] = [[] for _ in every]
    for fold in range(_FOLDS):
        instances = list(_within_budget([e for e in examples if fold_of[e.text] != fold]))
        if not any(example.mentions for example in instances):
            raise ModelError("Too few documents with mentions are accepted to check each other.")

        def report(progress: Progress, fold: int = fold) -> None:
            if progress.stage == "details":  # the bar rests at the fold's end
                progress = replace(progress, step=progress.steps, stage="mentions")
            done = fold * progress.steps + progress.step
            on_progress(replace(progress, step=done, steps=_FOLDS * progress.steps))

        uses = Counter(answer_of(x) for example in instances for x in example.details)
        epochs = math.ceil(_PASSES / sum(words_in(example.text) for example in instances))
        model = train(instances, replace(settings, epochs=epochs if epochs < 8 else None), report)
        read = [at for at, example in enumerate(every) if fold_of.get(example.text, 0) == fold]
        for batch in batches([len(every[at].text) for at in read], _READ_AT_ONCE):
            numbers = [read[at] for at in batch]
            some = [every[at] for at in numbers]
            opinions = model.weigh([example.text for example in some])
            for at, opinion, surprise in zip(numbers, opinions, model.surprise(some), strict=True):
                found[at] = disputes(every[at], opinion, surprise)
                if model.heads and opinion.vectors is not None:
                    found[at] += detail_disputes(every[at], model.heads, opinion.vectors, uses)
    return found


def _within_budget(examples: list[Example]) -> Iterator[Example]:
    random.Random(0).shuffle(examples)
    words = 0
    is_crowded = sum(words_in(example.text) for example in examples) > _MOST_WORDS
    for example in map(_beginning, examples) if is_crowded else examples:
        if words < _MOST_WORDS:
            yield example
        words += words_in(example.text)


def _beginning(example: Example) -> Example:
    """Cut a long note short, so that it does not take the whole budget."""
    beyond = next(islice(re.finditer(r"\S+", example.text), _LONGEST_LESSON, None), None)
    if beyond is None:
        return example
    end = beyond.start()
    within = [m for m in example.mentions if all(to <= end for _, to in m.fragments)]
    return replace(example, text=example.text[:end], mentions=within)
