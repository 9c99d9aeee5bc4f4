"""A record's `details`: its attributes, relations, events and equivalences as structure.

Its `ann` says the same in brat's lines, and a script may change either. The record's `checksum`
is that of the details as they were exported, so a load can tell which of the two was changed.
"""

import json
import zlib
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from annotator.formats import limits
from annotator.formats.brat.details import details_of
from annotator.formats.brat.lines import Line
from annotator.formats.plain_text import check_storable
from annotator.formats.records import Detail, FileMention, FormatError
from annotator.formats.renaming import Renaming
from annotator.formats.spelling import is_name

KINDS = ("attribute", "relation", "event", "argument", "equivalence", "note")
_SHAPE = (
    f"Each of its details needs a kind ({', '.join(KINDS)}), a mention's id, and as that kind has "
    "them a name, a value, the id of an other mention, an event's id or a group's number."
)


def details_in_lines(lines: Sequence[Line], names: Renaming) -> list[Detail]:
    """Under their typed names."""
    details = [x for x in details_of(lines) if x.kind in KINDS]
    bound = (FileMention(x.id, x.type, x.fragments) for x in lines if x.kind == "T")
    return list(names.details(details, bound)) if names and details else details


def details_record(details: Sequence[Detail]) -> dict[str, Any]:
    plain = [{key: x for key, x in zip(Detail._fields, own, strict=True) if x} for own in details]
    return {"details": plain, "checksum": _checksum(details)} if details else {}


def changed_details(
    record: Mapping[str, Any], in_ann: Sequence[Detail], ids: Collection[str], where: str
) -> list[Detail] | None:
    """The record's details if they are to take the place of those in its `ann`."""
    if "details" not in record:
        return None
    given = _read(record["details"], where)
    own, of_ann = _checksum(given), _checksum(in_ann)
    exported = record.get("checksum") if record.get("ann") else None
    if own in (of_ann, exported):
        return None
    if in_ann and of_ann != exported:
        raise FormatError(where, "Its details and its ann say different things. Delete one.")
    removed = {id_ for x in in_ann for id_ in (x.mention, x.other)}
    for id_ in (x for detail in given for x in (detail.mention, detail.other) if x):
        if id_ not in ids and id_ not in removed:
            raise FormatError(
                where, f"One of its details is about {id_[:20]}, which is no mention."
            )
    events = {x.event for x in given if x.kind == "event"}
    implied = {x.event: x.mention for x in given if x.kind == "argument" and x.event not in events}
    return [*(Detail("event", y, "", "", "", event=x) for x, y in implied.items()), *given]


def _checksum(details: Sequence[Detail]) -> str:
    return f"{zlib.crc32(json.dumps(sorted(details)).encode()):08x}"


def _read(listed: Any, where: str) -> list[Detail]:
    if not isinstance(listed, list) or len(listed) > limits.ANN_LINES:
        raise FormatError(where, _SHAPE)
    details = []
    for one in listed:
        if not isinstance(one, dict):
            raise FormatError(where, _SHAPE)
        texts = [one.get(name) or "" for name in Detail._fields[:-1]]
        if not all(isinstance(x, str) for x in texts) or type(one.get("group", 0)) is not int:
            raise FormatError(where, _SHAPE)
        check_storable("".join(texts), where)
        x = Detail._make([*texts, one.get("group", 0)])
        if x.kind in ("event", "argument") and not x.event:
            x = x._replace(event=f"E{x.mention[1:]}")
        if x.kind == "note":
            x = x._replace(name=x.name or "AnnotatorNotes", value=" ".join(texts[4].splitlines()))
        is_named = x.kind == "event" or is_name(x.name) or len(x.name) > limits.LABEL_CHARACTERS
        has_ends = x.mention and bool(x.other) == (x.kind in ("relation", "argument"))
        if x.kind not in KINDS or not is_named or not has_ends:
            raise FormatError(where, _SHAPE)
        details.append(x)
    return details
