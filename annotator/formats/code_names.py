"""How a code is written in files.

A code is stored as TERMINOLOGY:CODE. The code SYMP:0000504 of a terminology named SYMP is so stored
as SYMP:SYMP:0000504, and written as SYMP:0000504.
"""

import re
from collections.abc import Sequence

from annotator.formats.records import Detail, DetailKey, is_code

_NO_CODE = ("", "-", "-1", "None", "NIL")
_VARIANT = re.compile(r"\|(SUB|DEL|INS|INDEL|DUP|FS|Allele)\|")  # tmVar's are one code, with bars
_BY_LABEL = {
    "Gene": "NCBIGene",
    "GeneOrGeneProduct": "NCBIGene",
    "Species": "NCBITaxon",
    "OrganismTaxon": "NCBITaxon",
}
_BY_SHAPE = {r"C[0-9]{7}": "UMLS", r"[CD][0-9]{6}([0-9]{3})?": "MESH", r"Q[0-9]+": "Wikidata"}


def split_codes(given: str) -> list[str]:
    """Take a composite id apart, as in `D003371|D009325`."""
    parts = [given] if _VARIANT.search(given) else re.split(r"[|,;+]", given)
    return [x for x in map(str.strip, parts) if x not in _NO_CODE]


def codes_in(mention: str, given: str, label: str = "", otherwise: str = "ID") -> list[Detail]:
    """Read another tool's id. A bare one's shape or label may tell its terminology."""
    details = []
    for code in split_codes(given):
        known = (name for shape, name in _BY_SHAPE.items() if re.fullmatch(shape, code))
        name = code if ":" in code else f"{next(known, _BY_LABEL.get(label, otherwise))}:{code}"
        kind, name, value = ("code", name, "") if is_code(name) else ("note", "id", code)
        details.append(Detail(kind, mention, name, "", value))
    return details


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
