"""A document's fields, and the links to them, in a record. brat's lines have no place for them.

"fields": {"Suspect drug": "Lipitor", "Serious": "no"},
"filled": {"Suspect drug": "Lipitor"},
"field_links": [{"mention": "T1", "type": "Caused by", "field": "Suspect drug"}]
"""

from collections.abc import Mapping
from typing import Any

from annotator.formats import limits
from annotator.formats.plain_text import check_storable
from annotator.formats.records import Annotations, Detail, FormatError, Incoming, Outgoing, Remark
from annotator.formats.spelling import is_name


def values_of_fields(document: Outgoing) -> dict[str, str]:
    """A person's value, or else the metadata's. It is blank where a person has emptied that."""
    own = {x.name: x.value for x in document.details if x.kind == "field" and x.value is not None}
    return {**document.filled, **own}


def holding_field_links(document: Outgoing) -> list[Detail]:
    links = [x for x in document.details if x.kind == "field_link" and x.value is not None]
    if not links:
        return []
    there = {(x.id, "") for x in document.mentions}
    events = (x for x in document.details if x.kind == "event" and x.value is not None)
    there |= {(x.mention, x.event) for x in events if (x.mention, "") in there}
    return [x for x in links if (x.mention, x.event) in there]


def fields_record(document: Outgoing, event_ids: Mapping[str, str]) -> dict[str, Any]:
    """`event_ids` are those that the exported lines have in place of the details'."""
    if not (document.details or document.filled):
        return {}
    own = {x.name for x in document.details if x.kind == "field" and x.value is not None}
    links = [
        {"mention": x.mention, "type": x.name, "field": x.value}
        | ({"event": event_ids.get(x.event, x.event)} if x.event else {})
        for x in holding_field_links(document)
    ]
    record = {
        "fields": values_of_fields(document),
        "filled": {name: value for name, value in document.filled.items() if name not in own},
        "field_links": links,
    }
    return {key: value for key, value in record.items() if value}


def apply_fields(record: Mapping[str, Any], document: Incoming, where: str) -> None:
    """Add them to its details. A value that its metadata filled stays the metadata's."""
    if "fields" not in record and "field_links" not in record:
        return
    filled = record["filled"] if isinstance(record.get("filled"), dict) else {}
    values = _values(record.get("fields", {}), where)
    details = [Detail("field", "", x, "", y) for x, y in values.items() if filled.get(x) != y]
    links = _links(record.get("field_links", []), where)
    if document.annotations is None:
        if not details:
            return
        # Without its .ann, nothing shows that it was finished.
        document.annotations, document.status = Annotations("", [], set(), 1), "open"
    read = document.annotations
    first_events: dict[str, str] = {}
    there = {(x.id, "") for x in read.mentions}
    for x in (x for x in read.details if x.kind == "event"):
        first_events.setdefault(x.mention, x.event)
        there.add((x.mention, x.event))
    for link in links:
        if (link.mention, link.event) in there:
            is_first = first_events.get(link.mention) == link.event
            details.append(link._replace(event="") if is_first else link)
        elif f"{link.mention}\t" not in read.as_loaded:  # else --labels has left it out
            message = f"{link.event or link.mention} is not there, so its link to “{link.value}”"
            document.remarks.append(Remark("flagged", where, f"{message} is left out."))
    read.details = [*read.details, *{x.key: x for x in details}.values()]


def _values(given: Any, where: str) -> dict[str, str]:
    if not isinstance(given, dict) or not all(
        is_name(name) and isinstance(x, str) and len(x) <= limits.FILE_BYTES
        for name, x in given.items()
    ):
        raise FormatError(where, "Its fields must be an object of strings, by the fields' names.")
    if len(given) > limits.COLUMNS:
        raise FormatError(where, f"It is over the limit of {limits.COLUMNS:,} fields.")
    check_storable("".join(given.values()), where)
    return given


def _links(given: Any, where: str) -> list[Detail]:
    if not isinstance(given, list) or not all(
        isinstance(x, dict)
        and all(is_name(x.get(key)) for key in ("mention", "type", "field"))
        and isinstance(x.get("event", ""), str)
        for x in given
    ):
        raise FormatError(where, "Each of its field_links needs a mention, a type and a field.")
    if len(given) > limits.ANN_LINES:
        raise FormatError(where, f"It is over the limit of {limits.ANN_LINES:,} links to fields.")
    return [
        Detail("field_link", x["mention"], x["type"], "", x["field"], event=x.get("event", ""))
        for x in given
    ]
