"""MedCATtrainer's export: projects, with the documents that were submitted in each.

An annotation has a code and no label. It is work once a person has validated it, unless they marked
it as wrong (`deleted`), terminated it (`killed`) or found it irrelevant.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from annotator.formats.code_names import codes_in
from annotator.formats.json_files import load_whole
from annotator.formats.kinds import Kind, ReadOptions
from annotator.formats.other_tools.documents import annotate, listed, offset, read_each, set_text
from annotator.formats.records import IF_SUGGESTED, Detail, FormatError, Incoming, ReadItem, Remark
from annotator.formats.sources import Entry
from annotator.formats.spans import Span, confidence_of, note, objects, reader_name

LABEL = "Concept"
_TURNED_DOWN = ("deleted", "killed", "irrelevant")
_Copies = list[tuple[str, dict[str, Any]]]  # of a document: whose project has it, and its record


@dataclass
class _Work:
    """One person's, on one document."""

    spans: list[Span] = field(default_factory=list)
    details: list[Detail] = field(default_factory=list)
    turned_down: int = 0
    unvalidated: int = 0


def _opens_like(opening: str) -> object:
    return re.match(r'\s*\{\s*"projects"\s*:', opening) and re.search(r'"cuis?"\s*:', opening)


def _read(entry: Entry, options: ReadOptions) -> Iterator[ReadItem]:
    export = load_whole(entry, "Export fewer projects at a time.")
    documents: dict[tuple[str, str], tuple[str, _Copies]] = {}
    for number, project in enumerate(listed(export, "projects", entry.where), start=1):
        where = f"{entry.where}, project {number}"
        records = listed(project, "documents", where)
        users = {str(x.get("user") or "") for y in records for x in objects(y.get("annotations"))}
        owner = (users.pop() if len(users) == 1 else "") or str(project.get("name") or number)
        for at, record in enumerate(records, start=1):
            place = f"{where}, document {at}"
            key = str(record.get("name") or record.get("id") or place), str(record.get("text"))
            documents.setdefault(key, (place, []))[1].append((owner, record))
    return read_each(entry, options, documents.values(), _readings)


def _readings(document: Incoming, copies: _Copies, options: ReadOptions) -> Iterator[Incoming]:
    where, first = document.where, copies[0][1]
    if not isinstance(first.get("text"), str):
        raise FormatError(where, "It has no text. Export the project again, with its texts.")
    set_text(document, first.get("name") or first.get("id"), first["text"])
    if options.text_only:
        yield document
        return
    by_user: dict[str, _Work] = defaultdict(_Work)
    for owner, record in copies:
        _add_work(by_user, owner, record, document, as_suggestions=options.as_suggestions)
    # The model's own annotations are in the name of whoever opened the document.
    active = {k: x for k, x in by_user.items() if x.spans or x.turned_down or not x.unvalidated}
    finished = {user: work for user, work in active.items() if not work.unvalidated}
    readings = finished or dict(sorted(by_user.items(), key=lambda x: len(x[1].spans))[-1:])
    for user in (user for user in by_user if user not in readings):
        message = f"{reader_name(user)} has not validated all of it, so their work is left out."
        document.remarks.append(Remark("skipped", where, message))
    for user, work in readings.items():
        reader = reader_name(user) if len(readings) > 1 else ""
        own, document.remarks = replace(document, reader=reader, metadata={}), []
        if work.turned_down:
            message = f"Annotations that a person turned down are left out: {work.turned_down:,}."
            own.remarks.append(Remark("skipped", where, message))
        if work.unvalidated:
            own.status = "open"
            message = f"It stays open, without what nobody validated: {work.unvalidated:,}."
            own.remarks.append(Remark("flagged", where, f"{message} {IF_SUGGESTED}"))
        annotate(own, work.spans, work.details, options, is_finished=True)
        yield own


def _add_work(
    by_user: dict[str, _Work],
    owner: str,
    record: dict[str, Any],
    document: Incoming,
    *,
    as_suggestions: bool,
) -> None:
    where, kept = document.where, {}
    if not (annotations := listed(record, "annotations", where)):
        is_listed = record.get("annotations") == []
        by_user["" if as_suggestions else owner].unvalidated += not is_listed
    for number, x in enumerate(annotations, start=1):
        work = by_user["" if as_suggestions else str(x.get("user") or owner)]
        if any(x.get(key) for key in _TURNED_DOWN):
            work.turned_down += 1
        elif not (x.get("validated", True) or as_suggestions):
            work.unvalidated += 1
        else:
            id_ = str(len(work.spans))
            start, end = (offset(x.get(y), f"Annotation {number}", where) for y in ("start", "end"))
            quote = x["value"] if isinstance(x.get("value"), str) else None
            sure = confidence_of({"score": x.get("acc")})
            work.spans.append(Span(id_, LABEL, ((start, end),), quote, sure))
            work.details += _details(id_, x, document, as_suggestions=as_suggestions)
            kept[str(x.get("id"))] = work, id_
    for number, x in enumerate(listed(record, "relations", where), start=1):
        source, target = (kept.get(str(x.get(y))) for y in ("start_entity", "end_entity"))
        if source and target and source[0] is target[0] and x.get("validated", True):
            name = str(x.get("relation") or "")
            source[0].details.append(Detail("relation", source[1], name, target[1], ""))
        else:
            message = f"Relation {number} is left out, since it is no person's finished work."
            document.remarks.append(Remark("skipped", where, message))


def _details(
    id_: str, annotation: dict[str, Any], document: Incoming, *, as_suggestions: bool
) -> Iterator[Detail]:
    cui = str(annotation.get("cui") or "")
    yield from codes_in(id_, cui, otherwise="SNOMED_CT" if re.fullmatch(r"\d{6,18}", cui) else "ID")
    if comment := annotation.get("comment"):
        yield note(id_, str(comment))
    given = annotation.get("meta_anns")
    for x in objects(list(given.values()) if isinstance(given, dict) else given):
        name, value = str(x.get("name") or ""), str(x.get("value", ""))
        if x.get("validated", True) or as_suggestions:
            yield Detail("attribute", id_, name, "", value)
        else:
            message = f"A meta annotation that nobody validated is left out: {name[:60]!r}."
            document.remarks.append(Remark("skipped", document.where, message))


KIND = Kind(_read, opens_like=_opens_like)
