"""Suggested attributes and links: how right they are, what work they save, and how fast they come.

SPLIT=dev takes the dev split instead, for tuning, except in `raw`: dev is the holdout.
"""

import json
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import ml
from benchmarks.finishing import assisted_vs_by_hand
from benchmarks.harness import CHECKOUT, chosen, measure, report, suture
from benchmarks.redrawing import redraw_p95_ms
from benchmarks.trained_projects import case_reports, drug_labels, load, model_in, trained_home
from ml.details.layout import Layout
from ml.details.scheme import Scheme
from ml.details.scoring import distinct_details
from ml.details.suggesting import Suggester
from ml.scoring import distinct

SPLIT = os.environ.get("SPLIT", "test")
Figures = dict[str, float]
Found = Sequence[Sequence[ml.SuggestedDetail]]  # by example
_FINDINGS = ("Sign_symptom", "Disease_disorder")


def is_link(detail: ml.Detail) -> bool:
    return detail.kind != "attribute"


def is_negation(detail: ml.Detail) -> bool:
    return (detail.name, detail.value) == ("POLARITY", "NEG") and detail.mention.label in _FINDINGS


def suggested(examples: Iterable[ml.Example], scheme: Scheme, model: ml.Model | None) -> Found:
    """What the editor shows for the gold mentions: each type from the model or from its rule."""
    return [
        Suggester(Layout.of(x.text), distinct(x.text, x.mentions), scheme).suggest(
            model.heads if model else None, model.vectors(x.text) if model else None
        )
        for x in examples
    ]


def f1(examples: Sequence[ml.Example], found: Found, counts: Callable[[ml.Detail], bool]) -> float:
    total = ml.Counts()
    for example, some in zip(examples, found, strict=True):
        sides = example.details, (x.detail for x in some)
        gold, own = (distinct_details(example.text, filter(counts, side)) for side in sides)
        total += ml.Counts(len(gold), len(own), len(gold & own))
    print(total.as_dict(), file=sys.stderr)
    return total.f1


def calibration_error(examples: Sequence[ml.Example], found: Found) -> float:
    gaps = [0.0] * 10
    for example, some in zip(examples, found, strict=True):
        gold = distinct_details(example.text, example.details)
        for x in some:
            gaps[min(int(x.confidence * 10), 9)] += x.confidence - (x.detail in gold)
    return sum(map(abs, gaps)) / sum(map(len, found))


def by_medspacy(examples: Sequence[ml.Example], scratch: Path) -> Found:
    findings = [[x for x in example.mentions if x.label in _FINDINGS] for example in examples]
    spans = ([(x.fragments[0][0], x.fragments[-1][1]) for x in some] for some in findings)
    given = [(example.text, some) for example, some in zip(examples, spans, strict=True)]
    (file := scratch / "findings.json").write_text(json.dumps(given))
    python, script = (
        CHECKOUT / ".venv/medspacy/bin/python",
        CHECKOUT / "benchmarks/medspacy_context.py",
    )
    # Isolated, or this folder's own modules would hide those of the standard library.
    quiet = os.environ | {"LOGURU_LEVEL": "WARNING"}
    said = json.loads(measure([python, "-I", script, file], quiet).output.splitlines()[-1])
    return [
        [
            ml.SuggestedDetail(ml.Detail("attribute", "POLARITY", mention, "NEG"), 1.0)
            for mention, is_negated in zip(*both, strict=True)
            if is_negated
        ]
        for both in zip(findings, said, strict=True)
    ]


def given_mentions(scratch: Path) -> Figures:
    corpus = case_reports(scratch)
    examples = corpus.examples(SPLIT)
    model, scheme = model_in(trained_home(corpus, scratch / "home"))
    found = suggested(examples, scheme, model)
    rules = f1(examples, suggested(examples, scheme, None), is_negation)
    rival = f1(examples, by_medspacy(examples, scratch), is_negation)
    return {
        "links_f1": f1(examples, found, is_link),
        "negation_f1": f1(examples, found, is_negation),
        "negation_untrained_f1": rules,
        "medspacy_f1": rival,
        "negation_untrained_vs_medspacy": rules - rival,
        "details_calibration_error": calibration_error(examples, found),
    }


def after_ten(scratch: Path) -> Figures:
    corpus = case_reports(scratch)
    examples = corpus.examples(SPLIT)
    model, scheme = model_in(trained_home(corpus, scratch / "home", 10))
    return {"links_f1_after_10": f1(examples, suggested(examples, scheme, model), is_link)}


def of_drug_labels(scratch: Path) -> Figures:
    corpus = drug_labels(scratch)
    examples = corpus.examples(SPLIT)
    model, scheme = model_in(trained_home(corpus, scratch / "home"))
    found = suggested(examples, scheme, model)
    return {"drug_labels_links_f1": f1(examples, found, lambda x: x.kind == "argument")}


def raw_text(scratch: Path) -> Figures:
    corpus = case_reports(scratch)
    home, ids = trained_home(corpus, scratch / "home"), corpus.splits / "test.id"
    load(home, corpus, corpus.names("test"), "--text-only")
    suture(home, "preannotate", "bench")
    suture(home, "export", "bench", scratch / "predicted", "--suggestions")
    comparison: list[str | Path] = [corpus.folder, scratch / "predicted", "--ids", ids]
    scores = json.loads(suture(home, "score", *comparison, "--json").output)
    ours = {"mentions": scores["all"], "attributes": scores["attributes"], "links": scores["links"]}
    referee = Path(os.environ["SUTURE_CORPORA"]).resolve().parent / "tools/score_details.py"
    if referee.exists():
        theirs = json.loads(measure([sys.executable, referee, *comparison]).output.splitlines()[-1])
        if any(row[x] != value for name, row in ours.items() for x, value in theirs[name].items()):
            sys.exit(f"The scores differ from {referee.name}'s:\n{ours}\n{theirs}")
        print(f"The scores equal {referee.name}'s.", file=sys.stderr)
    return {f"raw_{name}_f1": row["f1"] for name, row in ours.items()}


def throughput(scratch: Path) -> Figures:
    corpus = case_reports(scratch)
    texts = [x.text for x in corpus.examples(SPLIT)]
    model, _ = model_in(trained_home(corpus, scratch / "home"))

    def seconds(one: ml.Model) -> float:
        started = time.perf_counter()
        one.predict(texts)
        return time.perf_counter() - started

    bare = replace(model, heads=None)  # type: ignore[type-var]
    seconds(model)
    shares = [seconds(bare) / seconds(model) for _ in range(3)]
    return {"details_vs_mentions_only": statistics.median(shares)}


def main() -> None:
    parts: dict[str, Callable[[Path], Figures]] = {
        "after_10": after_ten,
        "given": given_mentions,
        "raw": raw_text,
        "drug_labels": of_drug_labels,
        "assisted": partial(assisted_vs_by_hand, split=SPLIT),
        "redraw": redraw_p95_ms,
        "throughput": throughput,
    }
    figures: Figures = {}
    for part in chosen(parts):
        with tempfile.TemporaryDirectory() as scratch:
            figures |= parts[part](Path(scratch))
    report({name: round(value, 3) for name, value in figures.items()})


if __name__ == "__main__":
    main()
