"""Writing a document's annotations as an .ann, in the spelling of the one that it came with.

Lines that no edit concerns keep their bytes. A line that refers to a removed mention goes with it;
an event or an equivalence only loses that member.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from annotator.formats.brat.detail_writer import DetailWriter
from annotator.formats.brat.events import Events
from annotator.formats.brat.lines import Line, parse, respelled, text_bound, without
from annotator.formats.brat.respelling import respelled_types
from annotator.formats.code_names import with_written_codes, written_name
from annotator.formats.records import Detail, FileMention
from annotator.formats.renaming import Renaming


class Written(NamedTuple):
    lines: list[Line]
    event_ids: Mapping[str, str] = {}  # in the lines, by their ids in the details, if those differ


def write_ann(
    ann: str,
    text: str,
    mentions: Sequence[FileMention],
    details: Sequence[Detail] | None = None,
    *,
    event_labels: Collection[str] | None = None,
    roles: Mapping[str, tuple[str, str]] | None = None,
    spellings: Renaming | None = None,
) -> Written:
    """With no `details`, those of `ann` stay.

    `event_labels`, and `roles` with the names of each relation's two arguments, are as spelled.
    """
    loaded = [_written(x) if x.kind == "N" else x for x in parse(ann, "The stored .ann")]
    details = details and with_written_codes(details)
    if spellings:
        loaded = respelled_types(loaded, spellings)
        details = details and spellings.details(details, mentions)
        mentions = spellings.mentions(mentions)
    if not (details or event_labels or any(line.kind != "T" for line in loaded)):
        return Written(_with_mentions(loaded, text, mentions))
    labels = {x.id: x.label for x in mentions}
    writer = DetailWriter(loaded, details, labels)
    if writer.is_untouched:
        return Written(_with_mentions(loaded, text, mentions))
    events = Events(loaded, writer.details, labels, event_labels)
    lines, gone = writer.loaded_lines(events)
    lines = _with_mentions(without(lines, gone), text, mentions)
    added = [respelled(line) for line in writer.new_lines(events, roles or {})]
    return Written(_appended(lines, added), events.short_ids)


def _written(code: Line) -> Line:
    name = written_name(code.value)
    return code if name == code.value else respelled(replace(code, value=name))


def _with_mentions(lines: list[Line], text: str, mentions: Sequence[FileMention]) -> list[Line]:
    current = {mention.id: mention for mention in mentions}
    lines = without(lines, {x.id for x in lines if x.kind == "T" and x.id not in current})
    lines = [_updated(x, current.pop(x.id), text) if x.kind == "T" else x for x in lines]
    end = (lines[0].end if lines else "") or "\n"
    added = [text_bound(x.id, x.label, x.fragments, text) for x in current.values()]
    return _appended(lines, [replace(line, end=end) for line in added], end)


def _updated(line: Line, mention: FileMention, text: str) -> Line:
    if mention.fragments == line.fragments:
        covered = " ".join([text[start:end] for start, end in line.fragments])
        # A flagged line keeps its own quotation until a person has settled it.
        if mention.flag or (line.tail or "").rstrip() == covered.rstrip():
            same = mention.label == line.type
            return line if same else respelled(replace(line, type=mention.label))
    return replace(text_bound(line.id, mention.label, mention.fragments, text), end=line.end)


def _appended(lines: list[Line], added: list[Line], end: str = "\n") -> list[Line]:
    if added and lines and not lines[-1].end:
        return [*lines[:-1], replace(lines[-1], end=end), *added]
    return lines + added
