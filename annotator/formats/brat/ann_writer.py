"""Writing a document's annotations as an .ann, in the spelling of the one that it came with.

Lines that no edit concerns keep their bytes. A line that refers to a removed mention goes with it;
an event or an equivalence only loses that member.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from annotator.formats.brat.detail_writer import DetailWriter, appended
from annotator.formats.brat.lines import Line, next_number, parse, respelled, text_bound, without
from annotator.formats.records import Detail, FileMention


def lines_for(
    ann: str,
    text: str,
    mentions: Sequence[FileMention],
    event_labels: Collection[str] = (),
    details: Sequence[Detail] | None = None,
    roles: Mapping[str, tuple[str, str]] | None = None,
) -> list[Line]:
    """With no `details`, those of `ann` stay. `roles` names each relation's two arguments."""
    loaded = parse(ann, "The stored .ann")
    if details is None or not (details or any(line.kind != "T" for line in loaded)):
        return _with_mentions(loaded, loaded, text, mentions, event_labels)
    writer = DetailWriter(loaded, details)
    lines = writer.with_new_events(writer.loaded_lines(), {x.id: x.label for x in mentions})
    lines = _with_mentions(loaded, lines, text, mentions, event_labels)
    return appended(lines, writer.new_lines(lines, roles or {}))


def _with_mentions(
    loaded: list[Line],
    lines: list[Line],
    text: str,
    mentions: Sequence[FileMention],
    event_labels: Collection[str],
) -> list[Line]:
    current = {mention.id: mention for mention in mentions}
    lines = without(lines, {x.id for x in lines if x.kind == "T" and x.id not in current})
    relabelled = {}
    for index, line in enumerate(lines):
        if line.kind == "T":
            mention = current.pop(line.id)
            if mention.label != line.type:
                relabelled[line.id] = mention.label
            lines[index] = _updated(line, mention, text)
    lines = _without_bare_events(
        lines, {t for t in relabelled if relabelled[t] not in event_labels}
    )
    for index, line in enumerate(lines if relabelled else ()):
        # brat refuses a document in which a trigger and its event differ in label.
        if line.kind == "E" and (label := relabelled.get(trigger := line.references[0][1])):
            references = ((label, trigger), *line.references[1:])
            lines[index] = respelled(replace(line, type=label, references=references))
    added = [text_bound(m.id, m.label, m.fragments, text) for m in current.values()]
    new_labels = relabelled | {line.id: line.type for line in added}
    added += _events_for(new_labels, event_labels, loaded, lines)
    if added and lines:
        end = lines[0].end or "\n"
        lines[-1] = replace(lines[-1], end=lines[-1].end or end)
        added = [replace(line, end="\n" if line.tail is None else end) for line in added]
    return lines + added


def _updated(line: Line, mention: FileMention, text: str) -> Line:
    if mention.fragments == line.fragments:
        covered = " ".join([text[start:end] for start, end in line.fragments])
        # A flagged line keeps its own quotation until a person has settled it.
        if mention.flag or (line.tail or "").rstrip() == covered.rstrip():
            same = mention.label == line.type
            return line if same else respelled(replace(line, type=mention.label))
    return replace(text_bound(line.id, mention.label, mention.fragments, text), end=line.end)


def _without_bare_events(lines: list[Line], triggers: set[str]) -> list[Line]:
    """These triggers are now entities. What referred to their events refers to them instead.

    An event with arguments stays, since they would be lost with it.
    """
    if not triggers:
        return lines
    events = [line for line in lines if line.kind == "E"]
    triggers = triggers - {line.references[0][1] for line in events if len(line.references) > 1}
    heirs = {x.id: x.references[0][1] for x in events if x.references[0][1] in triggers}
    left = []
    for line in lines:
        references = tuple((role, heirs.get(target, target)) for role, target in line.references)
        if line.id not in heirs:
            same = references == line.references
            left.append(line if same else respelled(replace(line, references=references)))
    return left


def _events_for(
    new_labels: dict[str, str], event_labels: Collection[str], loaded: list[Line], left: list[Line]
) -> list[Line]:
    """brat shows a mention of an event's label only as the trigger of an event."""
    triggers = [id_ for id_, label in new_labels.items() if label in event_labels]
    if not triggers:
        return []
    # It also refuses a trigger that anything but its event refers to.
    referred_to = {target for line in left for _, target in line.references}
    first = next_number([*loaded, *left], "E")
    return [
        respelled(Line(f"E{number}", new_labels[id_], ((new_labels[id_], id_),)))
        for number, id_ in enumerate((t for t in triggers if t not in referred_to), start=first)
    ]
