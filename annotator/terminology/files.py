"""Opening a terminology's files, for a load or a preview."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from annotator.errors import UserError
from annotator.formats import limits
from annotator.formats.records import EncodingQuestion
from annotator.formats.sources import find_entries
from annotator.formats.terminologies.facts import Reading
from annotator.formats.terminologies.reader import Found, read_terminology
from annotator.formats.text_encodings import encoding_name, for_contents_only, readings_of

_READINGS_SHOWN = 4


def reading_for(options: Mapping[str, Any]) -> Reading:
    return Reading(
        language=options.get("language", ""),
        sources=frozenset(options.get("sources", ())),
        columns=options.get("columns") or {},
    )


@contextmanager
def opened_files(paths: Sequence[Path], reading: Reading, encoding: str | None) -> Iterator[Found]:
    try:
        with ExitStack() as opened:
            entries = find_entries(
                paths,
                opened,
                limits.TERMINOLOGY_UNPACKED_BYTES,
                encodings=for_contents_only(encoding),
            )
            yield read_terminology(entries, reading)
    except EncodingQuestion as question:
        readings = list(readings_of(question.words, question.scores).items())[:_READINGS_SHOWN]
        shown = (f"{encoding_name(name)} reads “{' '.join(words)}”." for name, words in readings)
        raise UserError(" ".join([str(question), *shown])) from question
