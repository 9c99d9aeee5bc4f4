"""FHIR's DocumentReference and DiagnosticReport in JSON: single, in a Bundle, or one a line.

Only the attachments, a report's conclusion and a few codes are read, so whatever refers to a
patient stays out. Nothing is fetched from an address.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from annotator.formats import limits
from annotator.formats.hospital.attachments import attachment_text, from_base64
from annotator.formats.json_files import loads, records_by_line
from annotator.formats.kinds import Kind, ReadOptions, extracted, name_of
from annotator.formats.names import safe_name
from annotator.formats.plain_text import BOM, read_lines, read_text
from annotator.formats.records import FormatError, ReadItem, Remark
from annotator.formats.rich_text import Shown
from annotator.formats.sources import Entry
from annotator.formats.tables import check_metadata
from annotator.wording import count

Resource = dict[str, Any]
_START = re.compile(r"\s*+(?:\[\s*+)?(?=\{)")
_OWN_KEY = re.compile(r'"(?:resourceType|fullUrl|presentedForm)"\s*:|"attachment"\s*:\s*\{')
_PLAIN_RECORD = re.compile(r'\{[^{]*?"(?:text"\s*:\s*"|data"\s*:\s*\{)')  # or Label Studio's
_DOCUMENTS = ("DocumentReference", "DiagnosticReport")
_PREFERRED = ("text/plain", "html", "rtf", "pdf")  # among the formats of one document
_METADATA = {
    "type": ("type", "code"),
    "category": ("category",),
    "date": ("date", "effectiveDateTime", "issued"),
    "document status": ("docStatus", "status"),
}
_READ = {"resourceType", "id", "content", "presentedForm", "conclusion", "data", "contentType"}
_ELSEWHERE = (
    "Its text is not here, or is another document's. Suture fetches nothing from an address. "
    "Export it with its attachment, or load its Binary too."
)


def _opens_like(opening: str) -> bool:
    if not (start := _START.match(opening)) or not _OWN_KEY.search(opening):
        return False
    try:
        first = json.JSONDecoder(strict=False).raw_decode(opening, start.end())[0]
    except (ValueError, RecursionError):  # it goes on beyond the opening
        return not _PLAIN_RECORD.match(opening, start.end())
    return "resourceType" in first and not isinstance(first.get("text"), str)


def _read(entry: Entry, _: ReadOptions) -> Iterator[ReadItem]:
    others: Counter[str] = Counter()
    number = 0
    for found in _values(entry):
        if isinstance(found, FormatError):
            yield found
            continue
        where, value = found
        resources = list(_resources(value))
        binaries = {
            address: resource
            for url, resource in resources
            for address in (_address(url), f"Binary/{_string(resource, 'id')}")
            if resource.get("resourceType") == "Binary" and address
        }
        taken: set[int] = set()  # the Binaries whose text a document has claimed
        resources.sort(key=lambda x: x[1].get("resourceType") == "Binary")
        for resource in (resource for __, resource in resources if id(resource) not in taken):
            kind = _string(resource, "resourceType")
            if kind not in (*_DOCUMENTS, "Binary"):
                others[kind if re.fullmatch("[A-Za-z]{1,40}", kind) else "unknown"] += 1
                continue
            number += 1
            own = _string(resource, "id")
            place = entry._replace(where=f"{where}, {kind} {own[:64] or number}")
            try:
                name = safe_name(f"{kind}/{own}" if own else f"{name_of(entry)}/{number}", where)
                yield _document(resource, _attachments(resource, binaries, taken), place, name)
            except FormatError as error:
                yield error
    if others:
        listed = ", ".join(f"{kind} ({amount:,})" for kind, amount in others.items())
        where = f"{entry.where}, {count(others.total(), 'resource')}"
        yield Remark("skipped", where, f"FHIR resources that are no documents: {listed}.")
    elif not number:
        yield Remark("skipped", entry.where, "It has no FHIR resources.")


def _values(entry: Entry) -> Iterator[tuple[str, Any] | FormatError]:
    lines = filter(None, map(str.strip, read_lines(entry, limits.PARSED_WHOLE_BYTES)))
    first = next(lines, "")
    if first.startswith("{") and (first.endswith("}") or next(lines, "").startswith("{")):
        del first
        yield from records_by_line(entry)
        return
    text = read_text(entry, limits.PARSED_WHOLE_BYTES)[0].removeprefix(BOM)
    if sum(map(text.count, ",[{")) > limits.JSON_VALUES:
        cause = f"It is over the limit of {limits.JSON_VALUES:,} values. Export it as NDJSON."
        raise FormatError(entry.where, cause)
    yield entry.where, loads(text, entry.where)


def _resources(value: Any) -> Iterator[tuple[str, Resource]]:
    """Those in a Bundle, a list or a single one, each with its address in its Bundle."""
    waiting = [("", resource) for resource in reversed(_objects(value))]
    while waiting:
        url, resource = waiting.pop()
        if resource.get("resourceType") != "Bundle":
            yield url, resource
            continue
        for listed in reversed(_objects(resource.get("entry"))):
            waiting += ((_string(listed, "fullUrl"), x) for x in _objects(listed.get("resource")))


def _attachments(
    resource: Resource, binaries: Mapping[str, Resource], taken: set[int]
) -> list[Resource]:
    """Each with the data of the Binary that it points at. No Binary is given out twice."""
    if resource["resourceType"] == "Binary":
        return [resource]
    found = [y for x in _objects(resource.get("content")) for y in _objects(x.get("attachment"))]
    found += _objects(resource.get("presentedForm"))
    contained = {f"#{_string(x, 'id')}": x for x in _objects(resource.get("contained"))}
    for at, attachment in enumerate(found):
        address = _address(_string(attachment, "url"))
        binary = contained.get(address) or binaries.get(address)
        if binary and id(binary) not in taken:
            taken.add(id(binary))
            found[at] = attachment if _data(attachment) else attachment | binary
    return found


def _document(
    resource: Resource, attachments: Sequence[Resource], entry: Entry, name: str
) -> ReadItem:
    where = entry.where
    if "entered-in-error" in (resource.get("status"), resource.get("docStatus")):
        return Remark("skipped", where, "It is marked as entered in error.")
    conclusion = _string(resource, "conclusion")
    try:
        text, remarks = _attached_text(attachments, entry)
    except FormatError as error:
        if not conclusion.strip():
            raise
        text, remarks = "", [Remark("flagged", where, f"A part is left out. {error.cause}")]
    if not text.strip() and (attachments or resource.get("result")):
        remarks.append(
            Remark("flagged", where, "Only its conclusion is read, not the whole report.")
        )
    if " ".join(conclusion.split()) not in " ".join(text.split()):
        text = f"{text.rstrip()}\n\n{conclusion}".lstrip("\n")
    if not text.strip():
        is_elsewhere = any(x.get("url") and not _data(x) for x in attachments)
        cause = _ELSEWHERE if is_elsewhere else "It has no text in an attachment or a conclusion."
        return Remark("skipped", where, cause)
    metadata, read = {}, set(_READ)
    for column, keys in _METADATA.items():
        if key := next((key for key in keys if _wording(resource.get(key))), None):
            metadata[column] = _wording(resource[key])
            read.add(key)
    if left_out := [key for key in resource if key not in read]:
        remarks.append(Remark("loaded", where, f"Left out: {', '.join(left_out)[:500]}."))
    check_metadata(metadata, where)
    document = extracted(where, name, text, remarks)
    document.metadata = metadata
    return document


def _attached_text(attachments: Sequence[Resource], entry: Entry) -> Shown:
    """Attachments of one format are parts of the document, and other formats are copies of it."""
    by_type: dict[str, list[Resource]] = {}
    for attachment in attachments:
        kind = _string(attachment, "contentType").partition(";")[0].strip().lower()
        by_type.setdefault(kind, []).append(attachment)
    present = [kind for kind, parts in by_type.items() if any(map(_data, parts))]
    if not present:
        return Shown("", [])
    best = next((kind for x in _PREFERRED for kind in present if x in kind), present[0])
    parts = [
        attachment_text(from_base64(data, entry.where), _string(x, "contentType"), entry)
        for x in by_type[best]
        if (data := _data(x))
    ]
    remarks = [remark for part in parts for remark in part.remarks]
    if len(parts) < len(by_type[best]):
        remarks.append(Remark("flagged", entry.where, "An attachment is only an address."))
    if copies := [kind[:100] or "untyped" for kind in by_type if kind != best]:
        message = (
            f"It is read from its {best}. Other attachments are left out: {', '.join(copies)}."
        )
        remarks.append(Remark("flagged", entry.where, message))
    return Shown("\n\n".join(part.text for part in parts), remarks)


def _data(attachment: Resource) -> str:
    return _string(attachment, "data") or _string(attachment, "content")  # as before R4


def _address(url: str) -> str:
    found = re.search(r"(?:^|/)(Binary/[^/]++)(?:/_history/[^/]++)?$", url)
    return found[1] if found else url


def _wording(value: Any) -> str:
    """A plain value, or what a concept is called."""
    if isinstance(value, str):
        return value
    names = (
        _string(x, "text") or _string(coding, "display") or _string(coding, "code")
        for x in _objects(value)
        for coding in _objects(x.get("coding"))[:1] or [{}]
    )
    return ", ".join(filter(None, names))


def _objects(value: Any) -> list[Resource]:
    return [x for x in (value if isinstance(value, list) else [value]) if isinstance(x, dict)]


def _string(resource: Resource, key: str) -> str:
    return value if isinstance(value := resource.get(key), str) else ""


KIND = Kind(_read, opens_like=_opens_like)
