"""Label Studio's tasks: whole, as its JSON export has them, and flat, as JSON-MIN does."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from annotator.formats.records import IF_SUGGESTED, Detail
from annotator.formats.spans import Foreign, Progress, note, objects, reader_name

# What JSON-MIN adds to a task, besides its data.
_BOOKKEEPING = ("annotator", "annotation_id", "created_at", "updated_at", "lead_time")
_ADDRESS = re.compile(r"(/data/(upload/|local-files/)|(https?|s3|gs|azure-blob)://)\S+")
_REGION_KEYS = frozenset({"start", "end", "startOffset", "endOffset", "start_offset"})
_SPANS_IN_A_STRING = re.compile(r"""\[\{.*["']start["']: ?\d""")
_CHOSEN = ("choices", "taxonomy", "rating")  # which become attributes
_TYPED = ("text", "number", "datetime")  # which become notes
_UNREAD = "Some of its spans can't be read, so it stays open."
_NOT_DONE = "Nobody submitted an annotation of it, so it stays open."


def is_address(text: str) -> bool:
    """Where Label Studio fetches a text from a file, its export has only that file's address."""
    return bool(_ADDRESS.fullmatch(text.strip()))


def whole_task(task: Mapping[str, Any]) -> list[Foreign]:
    """Return each person's work, and then the ground truth. With neither, the task alone."""
    fields = {**({"id": task["id"]} if "id" in task else {}), **task["data"]}
    listed = task.get("annotations") or task.get("completions") or []
    done = [a for a in objects(listed) if not (a.get("was_cancelled") or a.get("skipped"))]
    unfinished = {
        "cancelled annotation": len(objects(listed)) > len(done),
        "draft": task.get("drafts"),
        "prediction": task.get("predictions"),
    }
    advice = {"prediction": f" {IF_SUGGESTED}"}
    remarks = [
        ("skipped", f"A {kind} is no finished work, and is left out.{advice.get(kind, '')}")
        for kind, is_there in unfinished.items()
        if is_there
    ]
    if is_garbled := listed != objects(listed):
        remarks.append(("flagged", "Some of its annotations can't be read, so it stays open."))
    if not done:
        if not is_garbled:
            remarks.append(("loaded", _NOT_DONE))
        return [Foreign(fields, None, [], Progress.UNFINISHED, remarks, is_task=True)]
    by_person = defaultdict(list)
    for annotation in sorted(done, key=lambda x: bool(x.get("ground_truth"))):
        person = "" if annotation.get("ground_truth") else str(annotation.get("completed_by"))
        by_person[person].append(annotation)
    *others, last = (_reading(fields, own) for own in by_person.values())
    progress = Progress.UNFINISHED if is_garbled else last.progress
    return [*others, last._replace(progress=progress, remarks=[*remarks, *last.remarks])]


def _reading(fields: dict[str, Any], own: list[dict[str, Any]]) -> Foreign:
    """Read the last of one person's annotations."""
    remarks, chosen, which = [], own[-1], "last"
    marking = [x for x in own if any(map(_is_span, objects(x.get("result"))))]
    if is_disputed := bool(marking and chosen is not marking[-1]):
        chosen, which = marking[-1], "last with spans"
        remarks.append(("flagged", "Its last annotation marks nothing, so it stays open."))
    if len(own) > 1:
        remarks.append(
            ("skipped", f"Of one person's {len(own)} annotations, the {which} was taken.")
        )
    results = objects(chosen.get("result"))
    relations = [result for result in results if result.get("type") == "relation"]
    spans = [_span(result) for result in results if _is_span(result)]
    rest = [x for x in results if not _is_span(x) and x.get("type") != "relation"]
    answers, others = _take_answers(rest, spans)
    if others:
        remarks.append(
            ("skipped", f"{len(others)} of its results can't be read, and are left out.")
        )
    if is_unread := results != chosen.get("result") or _has_lost_region(others, spans):
        remarks.append(("flagged", _UNREAD))
    progress = Progress.SUBMITTED if rest else Progress.FINISHED
    if is_disputed or is_unread:
        progress = Progress.UNFINISHED
    reader = "" if chosen.get("ground_truth") else _name_of(chosen.get("completed_by"))
    return Foreign(fields, spans, relations, progress, remarks, True, reader, answers)


def _name_of(user: Any) -> str:
    if isinstance(user, dict):
        name = " ".join(str(user.get(key) or "") for key in ("first_name", "last_name")).strip()
        user = name or user.get("username") or user.get("id") or user.get("email")
    return reader_name(user)


def _take_answers(
    results: list[dict[str, Any]], spans: list[Any]
) -> tuple[dict[str, str], list[dict[str, Any]]]:
    """Give each span the answers about its region, and make one of a region with only a taxonomy.

    Return the answers about the whole document, and the results that are no answers.
    """
    regions: dict[object, dict[str, Any]] = {}
    for span in objects(spans):
        regions.setdefault(_place(span), span)
        regions.setdefault((_place(span), str(span.get("id"))), span)
    answers, others = {}, []
    for result in results:
        value = result["value"] if isinstance(result.get("value"), dict) else {}
        name, (kind, given) = str(result.get("from_name") or "Answer"), _answer_in(value)
        place, said = _place(value), ", ".join(given)
        region = regions.get((place, str(result.get("id")))) or regions.get(place)
        if kind and not _REGION_KEYS & set(value):
            answers[name] = said
        elif kind in _CHOSEN and region:
            region["details"].append(Detail("attribute", "", name, "", said))
        elif kind and region:
            region["details"].append(note("", f"{name}: {said}"))
        elif kind == "taxonomy" and type(value.get("start")) is int:
            regions[place] = _span(result) | {"labels": given}
            spans.append(regions[place])
        else:
            others.append(result)
    return answers, others


def _answer_in(value: Mapping[str, Any]) -> tuple[str, list[str]]:
    """Return the kind of answer and its items. A taxonomy's item is a path: "Pain / Headache"."""
    for kind in (*_CHOSEN, *_TYPED):
        given = value.get(kind)
        if given not in (None, []) and (kind != "text" or isinstance(given, list)):
            items = given if isinstance(given, list) else [given]
            return kind, [" / ".join(map(str, x)) if isinstance(x, list) else str(x) for x in items]
    return "", []


def _place(value: Mapping[str, Any]) -> tuple[str, str]:
    return str(value.get("start")), str(value.get("end"))


def predicted_task(task: Mapping[str, Any]) -> Mapping[str, Any]:
    """The task with its last prediction as its only annotation, if it has one."""
    if not (predictions := objects(task.get("predictions"))):
        return task
    last = predictions[-1]
    results = [{"score": last.get("score")} | x for x in objects(last.get("result"))]
    return {**task, "annotations": [{"result": results}], "predictions": [], "drafts": []}


def flat_task(read: Foreign) -> Foreign:
    """`read` is the record as any other would be read."""
    fields = {key: value for key, value in read.fields.items() if key not in _BOOKKEEPING}
    task = read._replace(fields=fields, is_task=True)
    if fields.pop("was_cancelled", False) or read.fields.get("annotation_id") in (None, ""):
        left = [("skipped", "Nobody finished it, so its spans are left out.")] if read.spans else []
        remarks = [*left, ("loaded", _NOT_DONE)]
        return task._replace(spans=None, progress=Progress.UNFINISHED, remarks=remarks)
    has_answers = len(fields.keys() - {"id"}) > 1  # or else data, which looks the same
    progress = Progress.SUBMITTED if has_answers else Progress.FINISHED
    spans: list[Any] = [x | {"details": []} if isinstance(x, dict) else x for x in read.spans or []]
    for name, given in list(fields.items()):
        values = objects([given] if isinstance(given, dict) else given)
        results = [{"from_name": name, "value": x} for x in values]
        if results and all(_answer_in(x)[0] for x in values):
            answers, others = _take_answers(results, spans)
            if not others and (isinstance(given, dict) or values == given):
                fields[name] = answers.get(name)  # like its plain answers, which look like data
    reader = _name_of(read.fields.get("annotator"))
    return task._replace(spans=spans, progress=progress, reader=reader)


def with_unread_spans(read: Foreign) -> Foreign:
    """Unfinished, if another field marks text that its spans don't."""
    if read.spans is None or (read.spans and not read.is_task):
        return read
    fields = (value for key, value in read.fields.items() if key != "tokens")  # Prodigy's
    if _has_lost_region([{"value": x} for value in fields for x in _regions(value)], read.spans):
        return read._replace(progress=Progress.UNFINISHED, remarks=[("flagged", _UNREAD)])
    return read


def _regions(value: Any) -> list[dict[str, Any]]:
    """A field's objects that have offsets. A spreadsheet leaves them as JSON in a string."""
    if isinstance(value, str):
        is_cut = value.startswith("[{") and not value.rstrip().endswith("]")
        return [{"start": -1}] if is_cut or _SPANS_IN_A_STRING.match(value[:999]) else []
    items = objects([value] if isinstance(value, dict) else value)
    return [item for item in items if any(type(item.get(key)) is int for key in _REGION_KEYS)]


def _is_span(result: Mapping[str, Any]) -> bool:
    value = result.get("value")
    return isinstance(value, dict) and bool(value.get("labels"))


def _span(result: Mapping[str, Any]) -> dict[str, Any]:
    own = {"id": result.get("id"), "to_name": result.get("to_name")}
    return {"score": result.get("score"), **result["value"], **own, "details": []}


def _has_lost_region(results: list[dict[str, Any]], spans: list[Any]) -> bool:
    """Whether a result marks text that no span does. A choice on a span's region does not."""
    places = {_place(span) for span in objects(spans)}
    return any(
        not isinstance(value := result.get("value"), dict)
        or (bool(_REGION_KEYS & set(value)) and _place(value) not in places)
        for result in results
    )
