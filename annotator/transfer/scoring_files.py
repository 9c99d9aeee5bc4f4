"""Scoring one set of brat files against another."""

from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import ml
from annotator.errors import UserError
from annotator.formats.brat.lines import parse
from annotator.formats.names import last_part, split_extension
from annotator.formats.pairing import pair
from annotator.formats.plain_text import read_text
from annotator.formats.reader import ReadOptions
from annotator.formats.records import FormatError
from annotator.formats.sources import Entry, find_entries
from annotator.formats.text_encodings import EncodingChoice


class Comparison(NamedTuple):
    scores: ml.Scores
    documents: int
    unpredicted: int  # documents with no predicted .ann, whose mentions count as missed


def compare(
    gold: Path, predicted: Path, texts: Path | None, options: ReadOptions, encodings: EncodingChoice
) -> Comparison:
    """Offsets count as the files give them: nothing is repaired."""
    with ExitStack() as opened:
        in_gold, in_predicted = (
            _entries(gold, opened, encodings),
            _entries(predicted, opened, encodings),
        )
        golds = [e for e in in_gold[".ann"] if options.wants(split_extension(e.path)[0])]
        if not golds:
            raise UserError(f"{gold} holds no .ann file to score against.")
        sources = _entries(texts, opened, encodings)[".txt"] if texts else in_gold[".txt"]
        text_of = _partners(golds, sources or in_predicted[".txt"])
        prediction_of = _partners(golds, in_predicted[".ann"])
        scores = ml.Scores()
        for ann in golds:
            if not (txt := text_of.get(ann.where)):
                name = last_part(split_extension(ann.path)[0])
                raise FormatError(
                    ann.where, f"There is no {name}.txt. Name its folder with --texts."
                )
            text, encoding = read_text(txt)
            wanted, found = (
                _mentions(e, text, encoding, options) for e in (ann, prediction_of.get(ann.where))
            )
            scores += ml.score(text, wanted, found)
    return Comparison(scores, len(golds), len(golds) - len(prediction_of))


def _entries(path: Path, opened: ExitStack, encodings: EncodingChoice) -> dict[str, list[Entry]]:
    found: dict[str, list[Entry]] = {".txt": [], ".ann": []}
    for entry in find_entries([path], opened, encodings=encodings):
        if isinstance(entry, FormatError):
            raise entry
        found.get(split_extension(entry.path)[1], []).append(entry)
    return found


def _partners(golds: list[Entry], others: list[Entry]) -> dict[str, Entry]:
    partners = {}
    for found in pair(golds, others):
        if isinstance(found, FormatError):
            raise found
        if found[0] and found[1]:
            partners[found[0].where] = found[1]
    return partners


def _mentions(
    ann: Entry | None, text: str, encoding: str, options: ReadOptions
) -> list[ml.Mention]:
    mentions = []
    for line in parse(read_text(ann, like=encoding)[0], ann.where) if ann else ():
        if ann and line.kind == "T" and (options.labels is None or line.type in options.labels):
            if (end := max(end for _, end in line.fragments)) > len(text):
                cause = f"{line.id} ends at {end}, but the text has {len(text)} characters."
                raise FormatError(ann.where, cause, line.number)
            mentions.append(ml.Mention(line.type, line.fragments))
    return mentions
