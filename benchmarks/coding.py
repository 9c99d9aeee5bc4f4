"""Suggested codes: from HPO alone, from CADEC's decisions, and among a million terms.

SPLIT=dev scores dev instead, for tuning. ONLY= takes phenotypes, accuracy, sqlite or postgresql.
"""

import csv
import json
import math
import os
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import quantiles
from typing import NamedTuple

from annotator.formats.cadec_codes import Coded, read_codes
from benchmarks import corpora
from benchmarks.harness import COMMAND, chosen, environment_for, measure, report, suture
from benchmarks.invented_release import write_release
from benchmarks.phenotypes import phenotypes
from benchmarks.picked import of_brought, percent, picked
from benchmarks.servers import postgresql
from ml.mentions import NO_CONCEPT, phrase_of

SPLIT = os.environ.get("SPLIT", "test")
_DESCRIPTIONS = 1_000_000
Figures = dict[str, float]


class Case(NamedTuple):
    phrase: str
    terms: dict[str, str]  # by code


def cases(folder: str, split: str) -> list[Case]:
    found = []
    for name in (corpora.open_corpus("cadec-split") / f"{split}.id").read_text().split():
        files = corpora.cadec() / "text" / f"{name}.txt", corpora.cadec() / folder / f"{name}.ann"
        text, ann = (file.read_bytes().decode("latin-1") for file in files)
        for coded in read_codes(ann, name):
            if isinstance(coded, Coded):
                words = " ".join(text[start:end] for start, end in sorted(coded.fragments))
                found.append(Case(phrase_of(words), dict(coded.codes)))
    return found


def nearest_neighbour(train: Sequence[Case], phrases: Sequence[str]) -> list[list[str]]:
    """By the cosine of TF-IDF character 2- to 4-grams. A neighbour's commonest code is first."""

    def grams(phrase: str) -> Counter[str]:
        words = (f" {word} " for word in phrase.split())
        return Counter(
            x[at : at + n] for x in words for n in (2, 3, 4) for at in range(len(x) - n + 1)
        )

    known = _decisions([case for case in train if NO_CONCEPT not in case.terms])
    holding = Counter(gram for phrase in known for gram in grams(phrase))

    def vector(phrase: str) -> dict[str, float]:
        weights = {
            gram: (1 + math.log(uses)) * (1 + math.log((1 + len(known)) / (1 + holding[gram])))
            for gram, uses in grams(phrase).items()
        }
        length = math.hypot(*weights.values())
        return {gram: weight / length for gram, weight in weights.items()}

    index = defaultdict(list)
    for phrase in known:
        for gram, weight in vector(phrase).items():
            index[gram].append((phrase, weight))
    ranked = {}
    for phrase in set(phrases):
        likeness: dict[str, float] = defaultdict(float)
        for gram, weight in vector(phrase).items():
            for other, its in index[gram]:
                likeness[other] += weight * its
        nearest = sorted(likeness, key=lambda other: (-likeness[other], other))
        codes = (code for other in nearest for code, _ in known[other].most_common())
        ranked[phrase] = list(dict.fromkeys(codes))[:5]
    return [ranked[phrase] for phrase in phrases]


def _decisions(train: Sequence[Case]) -> dict[str, Counter[str]]:
    decisions: dict[str, Counter[str]] = defaultdict(Counter)
    for case in train:
        decisions[case.phrase].update(case.terms.keys())
    return dict(decisions)


def _coded_project(home: Path, terminologies: dict[str, dict[str, str]]) -> None:
    """The training posts, and as terminologies only the codes that they have."""
    ids = corpora.open_corpus("cadec-split") / "train.id"
    folders = [corpora.cadec() / x for x in ("text", "original", "meddra", "sct")]
    suture(home, "load", "bench", *folders, "--ids", ids, "--accepted", "--encoding", "latin-1")
    for name, terms in terminologies.items():
        with (table := home / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("code", "term"), *((x, terms[x] or x) for x in terms)])
        suture(home, "terminology", "load", name, table)
        suture(home, "terminology", "bind", "bench", "ADR", name)
    suture(home, "preannotate", "bench")


def accuracy(scratch: Path) -> Figures:
    systems = (("meddra", "meddra", "MedDRA"), ("snomed", "sct", "SNOMED_CT"))
    known = {
        system: {
            x: term
            for case in cases(folder, "train")
            for x, term in case.terms.items()
            if x != NO_CONCEPT
        }
        for _, folder, system in systems
    }
    _coded_project(home := scratch / "cadec", known)
    figures: Figures = {}
    for name, folder, system in systems:
        train, every, terms = cases(folder, "train"), cases(folder, SPLIT), known[system]
        decisions, offered = (
            _decisions(train),
            picked(home, system, [(x.phrase, "") for x in every]),
        )
        scored = [x for x in zip(every, offered, strict=True) if NO_CONCEPT not in x[0].terms]
        test = [case for case, _ in scored]
        own = _hits(test, [x.candidates for _, x in scored], decisions)
        baseline = _hits(test, nearest_neighbour(train, [case.phrase for case in test]), decisions)
        found = {f"{top}_gain": own[top] - baseline[top] for top in ("top1", "top5")} | own
        found |= {f"baseline_{key}": value for key, value in baseline.items()}
        figures |= {f"drawn_{name}_{top}": round(own[top], 2) for top in ("top1", "top5")}
        found["ceiling"] = percent([not terms.keys().isdisjoint(case.terms) for case in test])
        found |= of_brought(offered, [case.terms for case in every])
        figures |= {f"{name}_{key}": round(value, 2) for key, value in found.items()}
    return figures


def _hits(test: list[Case], ranked: list[list[str]], seen: dict[str, Counter[str]]) -> Figures:
    groups = {"": (True, False), "_seen": (True,), "_unseen": (False,)}
    return {
        f"top{top}{group}": percent(
            [
                not case.terms.keys().isdisjoint(codes[:top])
                for case, codes in zip(test, ranked, strict=True)
                if (case.phrase in seen) in kinds
            ]
        )
        for top in (1, 5)
        for group, kinds in groups.items()
    }


def scale(scratch: Path, name: str, database: str = "") -> Figures:
    for size in (_DESCRIPTIONS // 10, _DESCRIPTIONS):
        if not (scratch / str(size)).exists():
            (scratch / "terms.json").write_text(
                json.dumps(write_release(scratch / str(size), size))
            )
    environment = environment_for(scratch / name) | {"DATABASE_URL": database}
    measure([COMMAND, "terminology", "list"], environment)  # migrates
    small, large = (
        measure([COMMAND, "terminology", "load", "T", scratch / str(size)], environment)
        for size in (_DESCRIPTIONS // 10, _DESCRIPTIONS)
    )
    measure([sys.executable, "-m", "benchmarks.invented_vectors"], environment)
    indexing = measure([COMMAND, "preannotate", "bench"], environment)
    searching = [sys.executable, "-m", "benchmarks.searching", str(scratch / "terms.json")]
    asking = measure(searching, environment)
    times = json.loads(asking.output)
    figures = {
        **{f"{kind}_p95_ms": quantiles(some, n=20)[-1] for kind, some in times.items()},
        "load_growth": large.seconds / small.seconds,
        "peak_mb": max(x.peak_mb for x in (large, indexing, asking)),
        "index_seconds": indexing.seconds,
        "load_seconds": large.seconds,
    }
    return {f"{name}_{key}": round(value, 1) for key, value in figures.items()}


def on_postgresql(scratch: Path) -> Figures:
    with postgresql(durable=True) as server:
        return scale(scratch, "postgresql", server.url)


def main() -> None:
    parts: dict[str, Callable[[Path], Figures]] = {
        "phenotypes": lambda scratch: phenotypes(scratch, SPLIT),
        "accuracy": accuracy,
        "sqlite": lambda scratch: scale(scratch, "sqlite"),
        "postgresql": on_postgresql,
    }
    figures: Figures = {}
    with tempfile.TemporaryDirectory() as folder:
        for name in chosen(parts):
            figures |= parts[name](Path(folder))
    for name in ("search_p95_ms", "rank_p95_ms", "load_growth", "peak_mb"):
        if values := [value for key, value in figures.items() if key.endswith(name)]:
            figures[name] = max(values)  # the worse of the two databases
    report(figures)


if __name__ == "__main__":
    main()
