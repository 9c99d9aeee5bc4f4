"""Five-fold cross-validation over all of CADEC's posts, for today's model and the released one."""

import json
from collections.abc import Mapping

import ml
from benchmarks import corpora, measures
from benchmarks.harness import CHECKOUT
from benchmarks.kept_runs import kept_run
from benchmarks.released import RELEASED, train_and_predict
from ml.mentions import as_mentions

FOLDS = range(5)
ByPost = list[ml.Scores]


def fold(number: int, *, released: bool) -> ByPost:
    """Every fifth post is scored, and the others train."""
    splits = corpora.cadec_splits()
    posts = [example for split in splits for example in split]
    scored = posts[number :: len(FOLDS)]
    train = [example for at, example in enumerate(posts) if at % len(FOLDS) != number]

    def run(*_: object) -> dict[str, object]:
        return train_and_predict(train, [x.text for x in scored], number, released=released)

    if released:  # no change to today's code bears on it
        file = CHECKOUT / ".venv/benchmarks" / f"fold_{number}-{RELEASED}.json"
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(run()))
        found = json.loads(file.read_text())["found"]
    else:
        found = kept_run(f"fold_{number}", splits, ["benchmarks/folds.py"], run)["found"]
    return [
        ml.score(x.text, x.mentions, as_mentions(some))
        for x, some in zip(scored, found, strict=True)
    ]


def pooled(folds: Mapping[str, ByPost]) -> dict[str, float]:
    """Figures from the summed counts, for each side that has all of its folds in `folds`."""
    sides = {
        side: [post for number in FOLDS for post in folds[f"{side}fold_{number}"]]
        for side in ("", "released_")
        if all(f"{side}fold_{number}" in folds for number in FOLDS)
    }
    figures: dict[str, float] = {}
    for name, part in (("f1", "all"), ("discontinuous_f1", "discontinuous_only")):
        counts = {side: [getattr(x, part) for x in posts] for side, posts in sides.items()}
        for side, own in counts.items():
            figures |= measures.with_interval(f"{side}pooled_{name}", own)
        if len(counts) == 2:
            figures |= measures.gain(f"pooled_{name}_gain", counts[""], counts["released_"])
    return figures
