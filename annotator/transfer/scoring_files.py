"""Scoring one set of brat files against another."""

from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import ml
from annotator.errors import UserError
from annotator.formats.brat.details import details_of
from annotator.formats.brat.lines import parse
from annotator.formats.code_names import written_name
from annotator.formats.kinds import ReadOptions
from annotator.formats.learnable import learnable
from annotator.formats.names import last_part, split_extension
from annotator.formats.pairing import pair
from annotator.formats.plain_text import read_text
from annotator.formats.records import FileMention, FormatError
from annotator.formats.sources import Entry, find_entries
from annotator.formats.text_encodings import EncodingChoice
from annotator.terminology.expressions import canonical
from ml.details.heads import head_of
from ml.details.scoring import score_details
from ml.mentions import NO_CONCEPT


class Comparison(NamedTuple):
    scores: ml.Scores
    documents: int
    details: dict[str, ml.Counts]  # of attributes, links and codes, where the gold has any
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
        scores, details = ml.Scores(), dict[str, ml.Counts]()
        for ann in golds:
            if not (txt := text_of.get(ann.where)):
                name = last_part(split_extension(ann.path)[0])
                raise FormatError(
                    ann.where, f"There is no {name}.txt. Name its folder with --texts."
                )
            text, encoding = read_text(txt)
            wanted, found = (
                _example(e, text, encoding, options) for e in (ann, prediction_of.get(ann.where))
            )
            scores += ml.score(text, wanted.mentions, found.mentions)
            for (kind, _), counts in score_details(wanted, found.details).items():
                row = "codes" if kind == "code" else head_of(kind)
                details[row] = details.get(row, ml.Counts()) + counts
    details = {row: counts for row, counts in details.items() if counts.gold}
    return Comparison(scores, len(golds), details, len(golds) - len(prediction_of))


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


def _compared(name: str) -> str:
    terminology, _, code = written_name(name).partition(":")
    return f"{terminology}:{canonical(code)}"


def _example(ann: Entry | None, text: str, encoding: str, options: ReadOptions) -> ml.Example:
    if ann is None:
        return ml.Example(text, [])
    lines, own = parse(read_text(ann, like=encoding)[0], ann.where), []
    for line in lines:
        if line.kind == "T" and (options.labels is None or line.type in options.labels):
            if (end := max(end for _, end in line.fragments)) > len(text):
                cause = f"{line.id} ends at {end}, but the text has {len(text)} characters."
                raise FormatError(ann.where, cause, line.number)
            own.append(FileMention(line.id, line.type, line.fragments))
    mentions, details = {x.id: ml.Mention(x.label, x.fragments) for x in own}, details_of(lines)
    codes = [
        ml.Detail("code", _compared(x.name), mentions[x.mention])
        for x in details
        if x.kind == "code" and x.mention in mentions and not x.name.endswith(NO_CONCEPT)
    ]
    listed = [ml.Mention(x.label, x.fragments) for x in own]
    return ml.Example(text, listed, [*learnable(own, details), *codes])
