"""Words of a document, with a little of what stands around them."""

import re
from collections.abc import Iterable

from ml.mentions import Fragment, components

_AROUND = 90  # characters


def in_context(text: str, start: int, end: int) -> dict[str, str]:
    before, after = text[max(start - _AROUND, 0) : start], text[end : end + _AROUND]
    if start > _AROUND:
        before = "…" + re.sub(r"^\S{0,20}(?=\s)", "", before)
    if end + _AROUND < len(text):
        after = re.sub(r"(?<=\s)\S{0,20}$", "", after) + "…"
    return {"before": before, "words": text[start:end], "after": after}


def mention_in_context(text: str, fragments: Iterable[Fragment]) -> dict[str, str]:
    """A gap in its words is shown as an ellipsis."""
    parts = components(text, listed := list(fragments)) or listed
    words = " … ".join(text[start:end] for start, end in parts)
    return in_context(text, parts[0][0], parts[-1][1]) | {"words": words}
