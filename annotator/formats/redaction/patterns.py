"""Ready patterns for the identifiers that have a shape. Names and places have none."""

from collections.abc import Iterator

import regex

from annotator.formats.redaction.dates import DATE
from ml.mentions import Fragment

_CUE = (
    r"MRN|SSN|NHS|CHI|ID|(?:medical )?record|chart|hospital|patient|account|acct|case|accession|"
    r"insurance|policy|encounter|specimen"
)
_NO_AMOUNT = r"(?![\w%]|[.,][0-9]|\s?(?:[mµμnk]?g|m?l|i?u|units?|cells|copies|cfu|per)\b|\s?/)"
# Where two match the same characters, the earlier one counts.
_PATTERNS = (
    ("email", r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}"),
    ("web", r"\b(?:https?://|www\.)[^\s<>\"]{1,2000}(?<![.,;:!?)\]'’”])"),
    ("date", DATE),
    (
        "record",
        rf"\b(?:{_CUE})\b(?: ?(?:number|no\.?|nr\.?|ID|#))?[ :#=]{{0,3}}\K"
        rf"[A-Z]{{0,4}}-?[0-9](?:[0-9]|[- ](?=[0-9]{{2}})){{4,20}}[A-Z]?{_NO_AMOUNT}",
    ),
    ("record", r"(?<![\w-])[0-9]{3}-[0-9]{2}-[0-9]{4}(?![\w-])"),
    (
        "phone",
        r"(?<![\w.,/-])(?:\+[0-9](?:[ .()-]{0,2}[0-9]){7,14}|\(?0[1-9](?:[ )/-]{0,2}[0-9]){7,10}|"
        rf"(?:1[ .-])?(?:\([0-9]{{3}}\) ?|[0-9]{{3}}[.-])[0-9]{{3}}[ .-][0-9]{{4}}){_NO_AMOUNT}",
    ),
    ("record", rf"(?<![\w.,/-])(?:[A-Z]{{1,4}}-?[0-9]{{6,20}}|[0-9]{{7,20}}){_NO_AMOUNT}"),
)
_COMPILED = [(name, regex.compile(pattern, regex.IGNORECASE)) for name, pattern in _PATTERNS]
PATTERNS = ("date", "record", "phone", "email", "web")


def identifiers_in(text: str) -> Iterator[tuple[str, Fragment]]:
    """Each with its pattern's name. None overlaps another."""
    taken = bytearray(len(text))
    for name, pattern in _COMPILED:
        for start, end in (x.span() for x in pattern.finditer(text)):
            if not any(taken[start:end]):
                taken[start:end] = b"\1" * (end - start)
                yield name, (start, end)
