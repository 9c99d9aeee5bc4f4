"""The two papers' systems on CADEC, beside their published figures, for docs/papers.md.

SPLIT=dev scores dev instead, for tuning. Several processes may share the runs out with ONLY=; one
last process then takes the kept models, prints every figure and writes the page's tables.
"""

import json
import os
import re
import sys
from collections.abc import Iterable, Sequence
from statistics import mean, stdev

import ml
from benchmarks import corpora
from benchmarks.harness import CHECKOUT, chosen, report
from benchmarks.trained import folder_for, trained
from ml.analysis.tables import Table
from ml.analysis.whole import Read, analyse, folds_of
from ml.systems import FROZEN_ENCODER, SYSTEMS

SPLIT = os.environ.get("SPLIT", "test")
PAGE = CHECKOUT / "docs/papers.md"
_FOLDS = 10
# F1 on all mentions, in sentences with a discontinuous one, and on those alone.
_PUBLISHED = {
    "transition": (69.0, 65.4, 37.9),
    "flat": (61.8, 42.4, 0.0),
    "bio-extension": (67.4, 57.3, 1.8),
    "hypergraph": (58.0, 53.3, 23.9),
    "crf": (62.1, None, 2.8),
    "bilstm": (68.7, None, 3.9),
    "fofe": (62.1, None, 0.0),
}
_PUBLISHED_CORPUS = (
    1250,
    "121K",
    7597,
    6318,
    675,
    2.7,
    3.5,
    3.3,
    650,
    27,
    2,
    82,
    351,
    152,
    94,
    326,
)
_PUBLISHED_FOLDS = {"ADR": "62.1 ± 3.6", "Drug": "85.5 ± 11.4"}


def cross_validated(label: str) -> list[float]:
    """`crf`'s F1 in each fold of all posts."""
    examples = [example for split in corpora.cadec_splits(label) for example in split]
    settings, folds = ml.Settings(system="crf"), folds_of([x.text for x in examples], _FOLDS, 0)
    file = folder_for(f"folds-{label}", examples, settings).with_suffix(".json")
    scores: list[float] = json.loads(file.read_text()) if file.exists() else []
    for fold in range(len(scores), _FOLDS):
        model = ml.train(
            [x for x, own in zip(examples, folds, strict=True) if own != fold], settings
        )
        scored = [x for x, own in zip(examples, folds, strict=True) if own == fold]
        scores.append(_scores(scored, model.find([x.text for x in scored])).all.f1)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(scores))
    return scores


def _scores(examples: Sequence[ml.Example], found: Iterable[Sequence[ml.Mention]]) -> ml.Scores:
    return sum(
        (ml.score(x.text, x.mentions, own) for x, own in zip(examples, found, strict=True)),
        ml.Scores(),
    )


def _markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def shown(x: object) -> str:
        return (
            f"{x:.1f}"
            if isinstance(x, float)
            else f"{x:,}"
            if isinstance(x, int)
            else str(x or "–")
        )

    lines = [list(header), ["---"] * len(header), *([*map(shown, row)] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _plain(table: Table) -> str:
    return _markdown(
        ["", *table.columns], ([x.title, *(y.value for y in x.cells)] for x in table.rows)
    )


def _write(
    scores: dict[str, ml.Scores], folds: dict[str, list[float]], tables: list[Table]
) -> None:
    named = {table.title: table for table in tables if table.scoring != "relaxed"}
    kinds = ("all", "sentences with a discontinuous one", "discontinuous only")
    own = {name: [counts.f1 for counts in vars(x).values()] for name, x in scores.items()}
    corpus = zip(named["The corpus"].rows, _PUBLISHED_CORPUS, strict=True)
    tests = named["Is the difference real?"]
    tests.rows = [row for row in tests.rows if row.title.startswith("transition")]
    blocks = {
        "scores": _markdown(
            ["system", *(x for kind in kinds for x in (kind, "published"))],
            (
                [
                    f"`{name}`",
                    *(x for pair in zip(own[name], _PUBLISHED[name], strict=True) for x in pair),
                ]
                for name in own
            ),
        ),
        "folds": _markdown(
            ["label", "ours", "published"],
            (
                [label, f"{mean(x):.1f} ± {stdev(x):.1f}", _PUBLISHED_FOLDS[label]]
                for label, x in folds.items()
            ),
        ),
        "corpus": _markdown(
            ["", "ours", "published"], ([x.title, x.cells[0].value, y] for x, y in corpus)
        ),
        "overlap": _plain(named["F1 by overlap"]),
        "significance": _plain(tests),
        "ceilings": _plain(named["What each system can express"]),
    }
    page = PAGE.read_text()
    for name, block in blocks.items():
        [old] = re.findall(f"(?s)<!-- {name} -->\n.*?<!-- end -->", page)
        page = page.replace(old, f"<!-- {name} -->\n{block}\n<!-- end -->")
    PAGE.write_text(page)


def main() -> None:
    if SPLIT not in ("dev", "test"):
        sys.exit("SPLIT is dev or test.")
    splits, runs = corpora.cadec_splits(), [*SYSTEMS, *_PUBLISHED_FOLDS]
    scored, wanted, found = getattr(splits, SPLIT), chosen(runs), {}
    for name in (name for name in SYSTEMS if name in wanted):
        # In this preset, the transition model has the frozen encoder that the others have.
        model = trained(name, splits, ml.Settings(system=name, preset="paper"))
        found[name] = [[one.mention for one in x] for x in model.predict([e.text for e in scored])]
    folds = {label: cross_validated(label) for label in _PUBLISHED_FOLDS if label in wanted}
    scores = {name: _scores(scored, own) for name, own in found.items()}
    read = [Read(x, None, {}) for split in splits if split is not scored for x in split]
    read += [
        Read(x, 0, {name: own[at] for name, own in found.items()}) for at, x in enumerate(scored)
    ]
    tables, _ = analyse(read, list(found))
    every = sum((ml.score(x.example.text, x.example.mentions, []) for x in read), ml.Scores())
    figures: dict[str, float] = {
        "cadec_mentions": every.all.gold,
        "cadec_discontinuous": every.discontinuous_only.gold,
    }
    for name, x in scores.items():
        prefix = name.replace("-", "_")
        figures |= {f"{prefix}_f1": x.all.f1, f"{prefix}_discontinuous_f1": x.discontinuous_only.f1}
    figures |= {f"crf_ten_folds_{label.lower()}_f1": mean(x) for label, x in folds.items()}
    if {"transition", *FROZEN_ENCODER} <= scores.keys():
        best = max(scores[name].discontinuous_only.f1 for name in FROZEN_ENCODER)
        figures["transition_lead"] = scores["transition"].discontinuous_only.f1 - best
    if set(wanted) == set(runs) and SPLIT == "test":
        _write(scores, folds, tables)
    report({name: round(value, 2) for name, value in figures.items()})


if __name__ == "__main__":
    main()
