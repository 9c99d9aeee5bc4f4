"""The loop on real corpora, through the installed commands, scored on the exported files.

SPLIT=dev scores the dev split instead, for tuning. REFEREE names an independent scoring script;
without it, tools/score.py beside SUTURE_CORPORA is taken if it is there. Its scores must be equal.
"""

import json
import os
import statistics
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import corpora
from benchmarks.harness import CHECKOUT, chosen, kept, measure, report, suture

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
    return train_and_score(corpus, scratch)


def run_first_ten(corpus: Corpus, scratch: Path) -> dict[str, Any]:
    """The first model of a new project: once for each third of the training texts as its corpus."""
    names, runs = (corpus.splits / "train.id").read_text().split(), []
    for third in range(3):
        (own := scratch / str(third)).mkdir(parents=True)
        (own / "ids").write_text("\n".join(names[third::3]))
        run = partial(suture, own / "home")
        run("load", "bench", corpus.texts, "--ids", own / "ids", "--labels", corpus.label)
        given = (10, str(corpus.texts), str(corpus.gold), corpus.label)
        command = f"from benchmarks.first_documents import accept_first; accept_first{given!r}"
        run("shell", "--command", f"import sys; sys.path.append({str(CHECKOUT)!r}); {command}")
        runs.append(train_and_score(corpus, own)["scores"]["all"]["f1"])
    return {"f1": runs}


def train_and_score(corpus: Corpus, scratch: Path) -> dict[str, Any]:
    run = partial(suture, scratch / "home")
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
    makers = {"first_ten": cadec, "cadec": cadec, "drug_labels": drug_labels}
    figures: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as scratch:
        found = {name: makers[name](Path(scratch)) for name in chosen(makers)}
        for name, corpus in found.items():
            inputs = [*corpus.texts.glob("*.txt"), *corpus.gold.glob("*.ann")]
            inputs = sorted([*inputs, *corpus.splits.glob("*.id")])
            run = run_first_ten if name == "first_ten" else run_loop
            result = kept(f"loop-{name}-{SPLIT}", inputs, partial(run, corpus, Path(scratch, name)))
            if name == "first_ten":
                figures["first_ten_f1"] = round(statistics.mean(result["f1"]), 2)
                figures["first_ten_range"] = round(max(result["f1"]) - min(result["f1"]), 2)
                continue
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
