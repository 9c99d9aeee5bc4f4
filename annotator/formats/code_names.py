"""How a code is written in files.

A code is stored as TERMINOLOGY:CODE. The code SYMP:0000504 of a terminology named SYMP is so stored
as SYMP:SYMP:0000504, and written as SYMP:0000504.
"""

from collections.abc import Sequence

from annotator.formats.records import Detail, DetailKey, is_code


def written_name(name: str) -> str:
    terminology, _, code = name.partition(":")
    prefix, _, rest = code.partition(":")
    return code if rest and prefix.casefold() == terminology.casefold() else name


def as_code(detail: Detail) -> Detail:
    """A code of over 100 characters that an earlier Suture loaded is stored as a reference."""
    if detail.kind == "reference" and is_code(name := detail.name.partition(" ")[2]):
        return detail._replace(kind="code", name=name)
    return detail


def with_written_codes(details: Sequence[Detail]) -> Sequence[Detail]:
    """Where two become one, that which is not removed counts."""
    written = [
        x._replace(name=written_name(x.name)) if x.kind == "code" else x
        for x in map(as_code, details)
    ]
    if written == details:
        return details
    found: dict[DetailKey, Detail] = {}
    for detail in written:
        if detail.key not in found or found[detail.key].value is None:
            found[detail.key] = detail
    return list(found.values())
