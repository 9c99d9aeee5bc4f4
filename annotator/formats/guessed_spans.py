"""Spans as language models and pipelines write them: by their words, often with wrong offsets."""

from collections.abc import Iterator, Mapping
from typing import Any

import regex

from annotator.formats.spans import Foreign

_WORDS = ("text", "quote", "word", "mention", "span", "entity", "name")
_LABELS = ("label", "type", "entity_group", "entity_type", "category")
_LONGEST = 1000  # characters of a quotation


def placed(foreign: Foreign, text: str) -> Foreign:
    """A span whose offsets miss its words goes to the nearest place that has them, and one
    without offsets to every such place. One whose words are not in the text is left out."""
    spans, lost = [], []
    for span in foreign.spans or ():
        if not isinstance(span, dict):
            spans.append(span)
        elif found := list(_places_of(span, text)):
            spans += found
        else:
            lost.append(span)
    ids = {str(x["id"]) for x in lost if "id" in x}
    relations = [
        x
        for x in foreign.relations
        if not isinstance(x, dict) or ids.isdisjoint((str(x.get("from_id")), str(x.get("to_id"))))
    ]
    remark = "skipped", f"Suggestions whose words are not in its text: {len(lost):,}."
    remarks = [*foreign.remarks, *([remark] if lost else [])]
    return foreign._replace(spans=spans or None, relations=relations, remarks=remarks)


def _places_of(span: dict[str, Any], text: str) -> Iterator[dict[str, Any]]:
    span = span | {"label": _first(span, _LABELS)}
    words, start, end = _first(span, _WORDS), span.get("start"), span.get("end")
    if not isinstance(words, str) or not words.split() or len(words) > _LONGEST:
        yield span
        return
    has_offsets = type(start) is type(end) is int
    blanks = r"(?:\s|\\n)+" if "\\n" in text else r"\s+"  # Label Studio's spelling of a line end
    body = blanks.join(map(regex.escape, words.replace("\\n", " ").split()))
    if has_offsets and regex.fullmatch(body, text[start:end].strip(), regex.IGNORECASE):
        yield span | {"text": text[start:end]}
        return
    places = [x.span() for x in regex.finditer(rf"(?<!\w){body}(?!\w)", text, regex.IGNORECASE)]
    if has_offsets:
        places = sorted(places, key=lambda x: abs(x[0] - span["start"]))[:1]
    yield from (span | {"start": a, "end": b, "text": text[a:b]} for a, b in places)


def _first(span: Mapping[str, Any], keys: tuple[str, ...]) -> Any:
    return next((span[key] for key in keys if span.get(key) is not None), None)
