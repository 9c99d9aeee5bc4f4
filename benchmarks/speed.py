"""The model's speed beside its bare encoder's and beside spaCy's, on CADEC, and its memory.

Rivals take turns within each round, so that a slow spell of the machine falls on all of them.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median

import psutil

import ml
from benchmarks import bare_encoder, corpora, measures, spacy_ner
from benchmarks.harness import COMMAND, chosen, environment_for, report, suture
from benchmarks.trained import trained
from ml.devices import choose_device
from ml.parser.building import choose
from ml.parser.curriculum import plan
from ml.parser.material import Material
from ml.parser.model import TransitionModel
from ml.splitting import split

ROUNDS = 3
FAST = ml.Settings(preset="fast")
Figures = dict[str, float]


def timed(work: Callable[..., object], *arguments: object) -> Callable[[], float]:
    def seconds() -> float:
        started = time.perf_counter()
        work(*arguments)
        return time.perf_counter() - started

    return seconds


def medians(rivals: Mapping[str, Callable[[], float]]) -> Figures:
    rounds = [{name: seconds() for name, seconds in rivals.items()} for _ in range(ROUNDS)]
    return {name: median(times[name] for times in rounds) for name in rivals}


def prediction(splits: corpora.Splits) -> Figures:
    fast = trained("fast_0", splits, FAST)
    paper = trained("paper", splits, ml.Settings(preset="paper"))
    nlp = spacy_ner.trained(splits)
    assert isinstance(fast, TransitionModel)
    encoder = fast.decoder.network.encoder
    assert encoder is not None
    texts = [example.text for example in splits.test]

    # The limit is the quickest of these ways to batch the same text.
    ways = [
        bare_encoder.batched(encoder, [p.tokens for t in texts for p in split(t, joined)], pieces)
        for joined, pieces in [(0, 1024), *((fast.decoder.passage_tokens, n) for n in (1024, 2048))]
    ]
    best = min(ways, key=partial(bare_encoder.seconds, encoder))
    systems: dict[str, Callable[[list[str]], object]] = {
        "greedy": fast.find,
        "predict": fast.predict,
        "paper": paper.find,
        "spacy": partial(spacy_ner.find, nlp),
    }

    def from_cold(system: Callable[[list[str]], object]) -> float:
        encoder.forget_words()
        return timed(system, texts)()

    seconds = medians(
        {"encoder": partial(bare_encoder.seconds, encoder, best)}
        | {name: partial(from_cold, system) for name, system in systems.items()}
    )
    sentences = sum(len(split(text)) for text in texts)
    found = {
        "greedy": fast.find(texts),
        "predict": measures.mentions(fast.predict(texts)),
        "paper": paper.find(texts),
        "spacy": spacy_ner.find(nlp, texts),
    }
    note = "\n".join(texts[:30])
    growth = medians({str(n): timed(fast.predict, ["\n".join([note] * n)]) for n in (1, 10)})
    return {
        "greedy_vs_encoder": seconds["encoder"] / seconds["greedy"],
        "predict_vs_encoder": seconds["encoder"] / seconds["predict"],
        "predict_growth": growth["10"] / growth["1"],
        **{f"{name}_sentences_per_second": sentences / x for name, x in seconds.items()},
        **{f"{name}_f1": measures.scores(splits.test, x).all.f1 for name, x in found.items()},
    }


def training(splits: corpora.Splits) -> Figures:
    """One epoch on a quarter of the posts, less the reading of the encoder's files.

    The bare encoder has the same frozen layers, but no head, optimiser, oracle or tokenising. It
    runs at the model's batch size and at a larger one, and the quicker is the limit.
    """
    examples = splits.train[::4]
    device = choose_device(None)
    _, preset, encoder, *_ = choose(FAST, device)
    assert encoder is not None
    encoder.to(device).freeze_bottom()
    loading = timed(choose, FAST, device)()
    steps = plan(Material(examples, preset, {}), preset, epochs=1, seed=0, size=encoder.size).steps
    passages = [instance.tokens for batch in steps for instance in batch]
    same_size = sum(map(len, encoder.windows(passages)[0])) // len(steps)
    ways = [bare_encoder.batched(encoder, passages, pieces) for pieces in (same_size, 1024)]
    bare = partial(bare_encoder.seconds, encoder, backward=True)
    bare(ways[0][:2])
    # Half of the bare encoder's batches come before the training, and half after.
    before = [bare(inputs[::2]) for inputs in ways]
    whole = timed(ml.train, examples, ml.Settings(preset="fast", epochs=1))() - loading
    limits = [first + bare(inputs[1::2]) for first, inputs in zip(before, ways, strict=True)]
    return {
        "train_vs_encoder": min(limits) / whole,
        "train_vs_encoder_at_its_batch_size": limits[0] / whole,
        "train_tokens_per_second": sum(map(len, passages)) / whole,
    }


def memory(splits: corpora.Splits) -> Figures:
    """The two jobs as a worker runs them: an epoch on the train split, then all other posts."""
    texts, gold = corpora.cadec() / "text", corpora.cadec() / "original"
    ids = corpora.open_corpus("cadec-split") / "train.id"
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        suture(home, "load", "bench", texts, gold, "--ids", ids, "--labels", "ADR", "--accepted")
        suture(home, "load", "bench", texts, "--text-only")
        peaks = {
            "train_peak_mb": _peak_mb(home, "train", "bench", "--preset", "fast", "--epochs", "1"),
            "preannotate_peak_mb": suture(home, "preannotate", "bench").peak_mb,
        }
    return {"worker_peak_mb": max(peaks.values()), **peaks}


def _peak_mb(home: Path, *arguments: str) -> float:
    """Of a command and its children together."""
    command = [COMMAND, *arguments]
    process = psutil.Popen(command, env=environment_for(home), stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.05)
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed.")
    return peak / 2**20


def main() -> None:
    parts = {"prediction": prediction, "training": training, "memory": memory}
    splits = corpora.cadec_splits()
    figures = {name: x for part in chosen(parts) for name, x in parts[part](splits).items()}
    report({name: round(value, 2) for name, value in figures.items()})


if __name__ == "__main__":
    main()
