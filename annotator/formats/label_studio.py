"""Label Studio's tasks: whole, as its JSON export has them, and flat, as JSON-MIN does."""

import re
from collections.abc import Mapping
from typing import Any

from annotator.formats.records import IF_SUGGESTED
from annotator.formats.spans import Foreign, Progress, objects

# What JSON-MIN adds to a task, besides its data.
_BOOKKEEPING = ("annotator", "annotation_id", "created_at", "updated_at", "lead_time")
_ADDRESS = re.compile(r"(/data/(upload/|local-files/)|(https?|s3|gs|azure-blob)://)\S+")
_REGION_KEYS = frozenset({"start", "end", "startOffset", "endOffset", "start_offset"})
_UNREAD = "Some of its spans can't be read, so it stays open."
_NOT_DONE = "Nobody submitted an annotation of it, so it stays open."


def is_address(text: str) -> bool:
    """Where Label Studio fetches a text from a file, its export has only that file's address."""
    return bool(_ADDRESS.fullmatch(text.strip()))


def whole_task(task: Mapping[str, Any]) -> Foreign:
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
        return Foreign(fields, None, [], Progress.UNFINISHED, remarks, is_task=True)
    chosen = next((a for a in done if a.get("ground_truth")), done[-1])
    which = "ground truth" if chosen.get("ground_truth") else "last"
    marking = [annotation for annotation in done if _spans(annotation)]
    if is_disputed := bool(marking and not _spans(chosen) and which == "last"):
        chosen, which = marking[-1], "last with spans"
        remarks.append(("flagged", "Its last annotation marks nothing, so it stays open."))
    if len(done) > 1:
        remarks.append(("skipped", f"Of its {len(done)} annotations, the {which} was taken."))
    results, spans = objects(chosen.get("result")), _spans(chosen)
    relations = [result for result in results if result.get("type") == "relation"]
    others = [x for x in results if not _is_span(x) and x.get("type") != "relation"]
    if others:
        cause = "neither spans nor relations, and are left out"
        remarks.append(("skipped", f"{len(others)} of its results are {cause}."))
    if is_unread := results != chosen.get("result") or _has_lost_region(others, spans):
        remarks.append(("flagged", _UNREAD))
    progress = Progress.SUBMITTED if others else Progress.FINISHED
    if is_garbled or is_disputed or is_unread:
        progress = Progress.UNFINISHED
    return Foreign(fields, spans, relations, progress, remarks, is_task=True)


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
    return task._replace(spans=read.spans or [], progress=progress)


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
        return [{"start": -1}] if re.match(r'\[\{.*"start": ?\d', value[:999]) else []
    items = objects([value] if isinstance(value, dict) else value)
    return [item for item in items if any(type(item.get(key)) is int for key in _REGION_KEYS)]


def _is_span(result: Mapping[str, Any]) -> bool:
    value = result.get("value")
    return isinstance(value, dict) and bool(value.get("labels"))


def _spans(annotation: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [
        {"score": result.get("score"), **result["value"]}
        | {"id": result.get("id"), "to_name": result.get("to_name")}
        for result in objects(annotation.get("result"))
        if _is_span(result)
    ]


def _has_lost_region(results: list[dict[str, Any]], spans: list[Any]) -> bool:
    """Whether a result marks text that no span does. A choice on a span's region does not."""
    places = {(str(span.get("start")), str(span.get("end"))) for span in objects(spans)}
    return any(
        not isinstance(value := result.get("value"), dict)
        or (
            bool(_REGION_KEYS & set(value))
            and (str(value.get("start")), str(value.get("end"))) not in places
        )
        for result in results
    )
