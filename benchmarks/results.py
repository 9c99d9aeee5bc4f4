"""The work as answers. ONLY=counts, scale, predict or redaction."""

import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import corpora, counted_cadec, recounting
from benchmarks.harness import COMMAND, chosen, kept, measure, report, suture
from benchmarks.phenotypes import ontology
from benchmarks.planting import redaction
from benchmarks.recounting import Cells, Finding, by_code, counted, downloaded
from benchmarks.served import Served, served

LARGE = 137_500  # posts, with a million mentions
FEW, MANY = 500, 5_000  # posts to predict on
REPEATS = 5
_BY_DRUG = {"kind": "metadata", "name": "Drug"}
_BY_LINK = {"kind": "words", "relation": "Cause"}
_LIBRARY = """import sys, pathlib, ml
from annotator.tuning import limit_compiled_shapes, tune_process
tune_process(), limit_compiled_shapes()
texts = [x.read_text() for x in sorted(pathlib.Path(sys.argv[2]).iterdir())]
print(sum(map(len, ml.load(sys.argv[1]).predict(texts))))"""


def _concepts(name: str, level: str = "", **more: str) -> dict[str, str]:
    return {"kind": "concept", "name": name, "level": level} | more


def _cadec_tables(scratch: Path) -> Iterator[tuple[Cells, Cells]]:
    records, home, meddra = counted_cadec.posts(scratch), scratch / "home", scratch / "meddra"
    counted_cadec.write_meddra(meddra, records)
    counted_cadec.load(home, records, meddra, len(records))
    suture(home, "export", "P", scratch / "out")
    findings = list(recounting.findings_in(scratch / "out"))
    rows = [(_concepts(x), by_code(x, lambda code: [code])) for x in ("MedDRA", "SNOMED_CT")]
    for level in ("PT", "HLGT", "SOC"):
        above = recounting.meddra_level(meddra, level)
        rows.append((_concepts("MedDRA", level), by_code("MedDRA", above)))

    def drug(one: Finding) -> list[str]:
        return [one.metadata["Drug"].casefold()]

    with served(home) as site:
        reactions = [x for x in findings if x.label == "ADR"]
        for axis, keys in rows:
            yield (
                downloaded(site, {"rows": axis, "columns": _BY_DRUG}),
                counted(findings, keys, drug),
            )
            question = {"label": site.label("ADR"), "rows": axis, "columns": _BY_LINK}
            yield (
                downloaded(site, question),
                counted(reactions, keys, lambda x: x.linked_words or ["not linked"]),
            )


def _phenotype_tables(scratch: Path) -> Iterator[tuple[Cells, Cells]]:
    home = scratch / "phenotypes-home"
    suture(home, "terminology", "load", "HPO", ontology())
    suture(home, "load", "P", corpora.open_corpus("phenotypes.zip"), "--accepted")
    suture(home, "export", "P", scratch / "phenotypes-out")
    findings = list(recounting.findings_in(scratch / "phenotypes-out"))
    with served(home) as site:
        for top, level in (("0000001", 1), ("0000118", 1), ("0000118", 2), ("0000118", 4)):
            above = recounting.ontology_level(ontology(), top, level)
            question = {"rows": _concepts("HPO", str(level), top=f"HP:{top}")}
            yield downloaded(site, question), counted(findings, by_code("HPO", above), lambda _: [])


def counts(scratch: Path) -> dict[str, float]:
    compared = wrong = 0
    for ours, theirs in (*_cadec_tables(scratch), *_phenotype_tables(scratch)):
        compared += len(cells := {*ours, *theirs})
        wrong += sum(ours.get(cell) != theirs.get(cell) for cell in cells)
    return {"compared_cells": compared, "wrong_cells": wrong}


def _times(site: Served) -> dict[str, float]:
    label = site.label("ADR")
    words = {"label": label, "phrase": "p1234q"}
    requests: dict[str, tuple[str, Any]] = {
        "table_soc_by_metadata": (
            "results/",
            {"label": label, "rows": _concepts("MedDRA", "SOC"), "columns": _BY_DRUG},
        ),
        "table_pt_by_link": (
            "results/",
            {"label": label, "rows": _concepts("MedDRA", "PT"), "columns": _BY_LINK},
        ),
        "table_of_words": ("results/", {"rows": {"kind": "words"}}),
        "find_rare_word": ("matches/", words),
        "find_common_word": ("matches/", words | {"phrase": "pain"}),
        "find_list": (
            "matches/",
            words | {"kind": "list", "phrase": "\n".join(f"p{x}q" for x in range(1000, 1100))},
        ),
        "find_mentions_by_words": ("mention-search/", words | {"phrase": "muscle pain"}),
        "find_mentions_by_branch": ("mention-search/", {"terminology": "MedDRA", "code": "10003"}),
        "find_unlinked": ("mention-search/", {"label": label, "is_linked": False}),
        "list_by_text": ("documents/?search=p1234q", None),
    }

    def milliseconds(path: str, body: Any) -> float:
        started = time.perf_counter()
        site.send(path, body)
        return 1000 * (time.perf_counter() - started)

    return {name: median(milliseconds(*x) for _ in range(REPEATS)) for name, x in requests.items()}


def scale(scratch: Path) -> dict[str, float]:
    records, times, mentions = counted_cadec.posts(scratch), [], 0
    counted_cadec.write_meddra(scratch / "meddra", records)
    for size in (LARGE // 10, LARGE):
        counted_cadec.load(home := scratch / f"home-{size}", records, scratch / "meddra", size)
        with served(home) as site:
            times.append(_times(site))
            mentions = site.send("mention-search/", {}).json()["count"]
    small, large = times
    return {
        "mentions": mentions,
        **{f"{name}_ms": round(value) for name, value in large.items()},
        "table_ms": round(max(value for name, value in large.items() if name.startswith("table"))),
        "query_growth": round(max(large[name] / small[name] for name in large), 1),
    }


def predict(scratch: Path) -> dict[str, float]:
    """Whole processes. The model has trained on 100 posts: what it knows costs no time."""
    records, home, model = (
        counted_cadec.posts(scratch),
        scratch / "home",
        scratch / "m.suture-model",
    )
    counted_cadec.write_meddra(scratch / "meddra", records)
    counted_cadec.load(home, records[::12], scratch / "meddra", 100)
    suture(home, "train", "P", "--epochs", "3")
    suture(home, "model", "P", "--export", model)
    runs = {}
    for size in (FEW, MANY):
        (folder := scratch / str(size)).mkdir()
        for number, record in zip(
            range(size), cycle([x for at in range(5) for x in records[at::5]])
        ):
            (folder / f"{number}.txt").write_text(f"{record['text']}Post {number}\n")
        runs[size] = measure(
            [COMMAND, "predict", model, folder, "--out", scratch / f"{size}.jsonl"]
        )
    library = measure([sys.executable, "-c", _LIBRARY, model, scratch / str(MANY)])
    if abs(int(library.output) / int(runs[MANY].output.split()[1].replace(",", "")) - 1) > 0.01:
        sys.exit(f"The library found {library.output}, but: {runs[MANY].output}")
    return {
        "predict_posts_per_second": round(MANY / runs[MANY].seconds, 1),
        "predict_command_vs_library": round(library.seconds / runs[MANY].seconds, 2),
        "predict_peak_mb": round(runs[MANY].peak_mb),
        "predict_memory_growth": round(runs[MANY].peak_mb / runs[FEW].peak_mb, 2),
    }


def main() -> None:
    parts = {"counts": counts, "scale": scale, "predict": predict, "redaction": redaction}
    figures: dict[str, float] = {}
    corpora.cadec()
    for name in chosen(parts):
        with tempfile.TemporaryDirectory() as scratch:
            figures |= kept(f"results-{name}", [], partial(parts[name], Path(scratch)))
    report(figures)


if __name__ == "__main__":
    main()
