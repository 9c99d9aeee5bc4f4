"""spaCy's NER with its default network and no pretrained vectors, as a point of comparison.

It can hold neither gaps nor overlaps, so it trains on the continuous mentions, and of two that
overlap on the longer.
"""

import hashlib
import random
from collections.abc import Sequence
from typing import Any

import spacy
from spacy.training import Example as SpacyExample

import ml
from benchmarks.corpora import Splits
from benchmarks.harness import CHECKOUT
from benchmarks.measures import scores
from ml.scoring import distinct

_EPOCHS = 12


def trained(splits: Splits) -> Any:
    """The epoch that is best on dev."""
    key = hashlib.sha256(ascii((splits, _EPOCHS, spacy.__version__)).encode()).hexdigest()
    folder = CHECKOUT / ".venv/benchmarks" / f"spacy-{key[:16]}"
    if not folder.exists():
        spacy.util.fix_random_seed(0)
        nlp = spacy.blank("en")
        nlp.add_pipe("ner")
        instances = [_lesson(nlp, example) for example in splits.train if example.text]
        optimiser = nlp.initialize(lambda: instances)
        rng, best = random.Random(0), -1.0
        unfinished = folder.with_suffix(".unfinished")
        folder.parent.mkdir(parents=True, exist_ok=True)
        for _ in range(_EPOCHS):
            rng.shuffle(instances)
            for batch in spacy.util.minibatch(instances, 8):
                nlp.update(batch, sgd=optimiser, drop=0.2)
            f1 = scores(splits.dev, find(nlp, [example.text for example in splits.dev])).all.f1
            if f1 > best:
                best = f1
                nlp.to_disk(unfinished)
        unfinished.rename(folder)
    return spacy.load(folder)


def find(nlp: Any, texts: Sequence[str]) -> list[list[ml.Mention]]:
    return [
        [ml.Mention(span.label_, ((span.start_char, span.end_char),)) for span in document.ents]
        for document in nlp.pipe(texts)
    ]


def _lesson(nlp: Any, example: ml.Example) -> Any:
    gold = nlp.make_doc(example.text)
    spans = [
        gold.char_span(*mention.fragments[0], mention.label, alignment_mode="expand")
        for mention in sorted(distinct(example.text, example.mentions))
        if len(mention.fragments) == 1
    ]
    gold.ents = spacy.util.filter_spans([span for span in spans if span])
    return SpacyExample(nlp.make_doc(example.text), gold)
