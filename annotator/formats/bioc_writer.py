"""BioC's XML. A document is one passage, and a mention has a location for each fragment."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from xml.etree.ElementTree import Element, SubElement, tostring

from annotator.formats.code_names import written_name
from annotator.formats.document_fields import values_of_fields
from annotator.formats.records import Detail, Outgoing, holding

OPENING = (
    b'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE collection SYSTEM "BioC.dtd">\n'
    b"<collection><source>Suture</source>"
)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def bioc_content(documents: Iterable[Outgoing]) -> Iterator[bytes]:
    yield OPENING + f"<date>{date.today():%Y%m%d}</date><key></key>\n".encode()
    for document in documents:
        # A blank keeps the offsets. A parser would turn a bare carriage return into a line feed.
        written = _NOT_IN_XML.sub(" ", tostring(_document(document), "unicode"))
        yield written.replace("\r", "&#13;").encode() + b"\n"
    yield b"</collection>\n"


def _document(document: Outgoing) -> Element:
    element, text = Element("document"), document.text
    SubElement(element, "id").text = document.name
    fields = {f"field:{name}": x for name, x in values_of_fields(document).items() if x}
    metadata = {f"metadata:{key}": value for key, value in document.metadata.items()}
    _add_infons(element, {"status": document.status} | metadata | fields)
    passage = SubElement(element, "passage")
    SubElement(passage, "offset").text = "0"
    SubElement(passage, "text").text = text
    details = list(holding(document.details, {x.id for x in document.mentions}).values())
    sure = document.confidences
    said = defaultdict(list)
    for detail in details:
        said[detail.mention, "" if detail.kind == "event" else detail.event].append(detail)
    for mention in document.mentions:
        annotation = SubElement(passage, "annotation", id=mention.id)
        confidence = sure and sure.mentions.get(mention.id)
        _add_infons(annotation, {"type": mention.label, "confidence": confidence})
        _add_infons(annotation, _infons_of(said[mention.id, ""]))
        for start, end in mention.fragments:
            SubElement(annotation, "location", offset=str(start), length=str(end - start))
        SubElement(annotation, "text").text = " ".join(text[a:b] for a, b in mention.fragments)
    labels, groups = {x.id: x.label for x in document.mentions}, defaultdict(list)
    for number, x in enumerate((x for x in details if x.kind == "relation"), start=1):
        infons = {"type": x.name, "confidence": sure and sure.details.get(x[:4])}
        _add_relation(passage, f"R{number}", infons, [("Arg1", x.mention), ("Arg2", x.other)])
    for x in details:
        if x.kind == "event":
            own = said[x.mention, x.event]
            nodes = [
                ("Trigger", x.mention),
                *((y.name, y.other) for y in own if y.kind == "argument"),
            ]
            _add_relation(passage, x.event, {"type": labels[x.mention]} | _infons_of(own), nodes)
        elif x.kind == "equivalence":
            groups[x.name, x.group].append(("Member", x.mention))
    for number, ((name, _), members) in enumerate(groups.items(), start=1):
        if len(members) > 1:
            _add_relation(passage, f"Q{number}", {"type": name}, members)
    return element


def _infons_of(details: list[Detail]) -> dict[str, object]:
    infons: dict[str, object] = {}
    for x in details:
        if x.kind == "attribute":
            infons[f"attribute:{x.name}"] = x.value or "true"
        elif x.kind == "field_link":
            infons[f"link:{x.name}"] = f"field:{x.value}"
    codes = [x for x in details if x.kind == "code"]
    return infons | {
        "identifier": "|".join(written_name(x.name) for x in codes) or None,
        "term": "|".join(x.value or "" for x in codes) or None,
        "note": " / ".join(x.value or "" for x in details if x.kind == "note") or None,
    }


def _add_relation(
    passage: Element, id_: str, infons: Mapping[str, object], nodes: list[tuple[str, str]]
) -> None:
    _add_infons(relation := SubElement(passage, "relation", id=id_), infons)
    for role, mention in nodes:
        SubElement(relation, "node", refid=mention, role=role)


def _add_infons(element: Element, infons: Mapping[str, object]) -> None:
    for key, value in infons.items():
        if value is not None:
            SubElement(element, "infon", key=key).text = str(value)
