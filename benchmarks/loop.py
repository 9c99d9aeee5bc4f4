"""The loop on real corpora, through the installed commands, scored on the exported files.

SPLIT=dev scores the dev split instead, for tuning. REFEREE names an independent scoring script;
without it, tools/score.py beside SUTURE_CORPORA is taken if it is there. Its scores must be equal.
"""

import json
import os
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import corpora
from benchmarks.harness import chosen, kept, measure, report, suture

SPLIT = os.environ.get("SPLIT", "test")


class Corpus(NamedTuple):
    texts: Path
    gold: Path
    splits: Path  # holds train.id, dev.id and test.id
    label: str


def cadec(_: Path) -> Corpus:
    folder = corpora.cadec()
    return Corpus(folder / "text", folder / "original", corpora.open_corpus("cadec-split"), "ADR")


def drug_labels(scratch: Path) -> Corpus:
    folder = corpora.unpacked("drug-labels", scratch)
    return Corpus(folder, folder, folder, "AdverseReaction")


def run_loop(corpus: Corpus, scratch: Path) -> dict[str, Any]:
    run = partial(suture, scratch / "home")
    annotated = [*dict.fromkeys([corpus.texts, corpus.gold])]
    for ids, split in {"train": "train", "dev": "holdout"}.items():
        if ids != SPLIT:
            only = ["--ids", str(corpus.splits / f"{ids}.id"), "--labels", corpus.label]
            run("load", "bench", *annotated, *only, "--accepted", "--split", split)
    scored = corpus.splits / f"{SPLIT}.id"
    run("load", "bench", corpus.texts, "--ids", scored, "--text-only")
    training = run("train", "bench")
    print(training.output, file=sys.stderr)
    run("preannotate", "bench")
    run("export", "bench", scratch / "predicted", "--suggestions")
    comparison: list[str | Path] = [corpus.gold, scratch / "predicted", "--texts", corpus.texts]
    comparison += ["--ids", scored, "--labels", corpus.label]
    scores = json.loads(run("score", *comparison, "--json").output)
    check_against_referee(scores, comparison)
    return {"scores": scores, "minutes": round(training.seconds / 60, 1)}


def check_against_referee(scores: dict[str, Any], arguments: list[str | Path]) -> None:
    beside = Path(os.environ["SUTURE_CORPORA"]).resolve().parent / "tools/score.py"
    referee = Path(os.environ.get("REFEREE", beside))
    if not referee.exists() and "REFEREE" not in os.environ:
        print("No independent scorer was found, so none has checked these scores.", file=sys.stderr)
        return
    theirs = json.loads(measure([sys.executable, referee, *arguments]).output.splitlines()[-1])
    ours = {subset: {name: scores[subset][name] for name in row} for subset, row in theirs.items()}
    if ours != theirs or set(ours) != set(scores):
        sys.exit(f"The scores differ from {referee.name}'s:\n{ours}\n{theirs}")
    print(f"The scores equal {referee.name}'s.", file=sys.stderr)


def main() -> None:
    makers = {"cadec": cadec, "drug_labels": drug_labels}
    figures: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as scratch:
        found = {name: makers[name](Path(scratch)) for name in chosen(makers)}
        for name, corpus in found.items():
            inputs = [*corpus.texts.glob("*.txt"), *corpus.gold.glob("*.ann")]
            inputs = sorted([*inputs, *corpus.splits.glob("*.id")])
            result = kept(
                f"loop-{name}-{SPLIT}", inputs, partial(run_loop, corpus, Path(scratch, name))
            )
            scores = result["scores"]
            figures |= {
                f"{name}_f1": scores["all"]["f1"],
                f"{name}_sentences_with_discontinuous_f1": scores["sentences_with_discontinuous"][
                    "f1"
                ],
                f"{name}_discontinuous_f1": scores["discontinuous_only"]["f1"],
                f"{name}_training_minutes": result["minutes"],
            }
    report(figures)


if __name__ == "__main__":
    main()
