"""What a load would make of some files. It stores nothing."""

import math
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from annotator.errors import UserError
from annotator.formats.terminologies import facts
from annotator.terminology.files import opened_files, reading_for

_SHOWN = 6  # concepts


@dataclass
class Sample:
    code: str
    term: str
    synonyms: list[str] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)
    definition: str = ""


@dataclass
class Preview:
    kind: str = ""
    release: str = ""  # as the files name it
    concepts: int | None = None  # active ones; None unless all was read
    first: list[Sample] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)  # of a table
    columns: dict[str, list[str]] = field(default_factory=dict)  # those headings, by role
    notes: list[str] = field(default_factory=list)
    fault: str = ""  # why a load would refuse the files


class _OutOfTimeError(Exception):
    pass


def preview_files(
    paths: Sequence[Path], options: Mapping[str, Any], seconds: float = math.inf
) -> Preview:
    """Read for at most about `seconds`. A fault comes with the columns, which may be its cause."""
    preview, reading, deadline = Preview(), reading_for(options), time.monotonic() + seconds

    def stop_if_late(_: int) -> None:
        if time.monotonic() > deadline:
            raise _OutOfTimeError

    reading.on_progress = stop_if_late
    try:
        with opened_files(paths, reading, options.get("encoding")) as found:
            preview.kind = found.kind
            _fill(preview, found.facts)
    except _OutOfTimeError:
        pass
    except UserError as error:
        preview.fault = str(error)
    if reading.layouts:
        layout = reading.layouts[-1 if preview.fault else 0]
        preview.headings = list(dict.fromkeys(filter(None, layout.headings)))
        preview.columns = layout.chosen
    preview.notes = reading.notes
    return preview


def _fill(preview: Preview, read: Iterable[facts.Fact]) -> None:
    active: set[str] = set()
    shown: dict[str, Sample] = {}
    for fact in read:
        if isinstance(fact, facts.Version):
            preview.release = preview.release or fact.name
        elif isinstance(fact, facts.Concept) and fact.standing == facts.Standing.ACTIVE:
            active.add(fact.code)
            if len(shown) < _SHOWN and fact.code not in shown:
                shown[fact.code] = Sample(fact.code, fact.term)
                preview.first.append(shown[fact.code])
        elif sample := shown.get(fact.code):
            if isinstance(fact, facts.Synonym) and fact.term not in (sample.term, *sample.synonyms):
                sample.synonyms.append(fact.term)
            elif isinstance(fact, facts.Parent) and fact.parent not in sample.parents:
                sample.parents.append(fact.parent)
            elif isinstance(fact, facts.Definition):
                sample.definition = sample.definition or fact.text
    if not active:
        raise UserError("The files hold no active concept.")
    preview.concepts = len(active)
