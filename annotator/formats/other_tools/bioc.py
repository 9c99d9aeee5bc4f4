"""BioC, as XML and as JSON. The XML is first given the JSON's shape.

A document's text is its passages, or their sentences, each at its offset. An annotation's locations
are a mention's fragments, and its infons are the label, the codes, a note and the attributes.
"""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from annotator.formats import limits
from annotator.formats.brat.ann_reader import agrees
from annotator.formats.brat.repair import find_repair
from annotator.formats.code_names import codes_in
from annotator.formats.json_files import is_json_lines, load_whole, records_by_line
from annotator.formats.kinds import Kind, ReadOptions
from annotator.formats.other_tools.documents import (
    BY_CONCEPTS,
    Concepts,
    annotate,
    listed,
    offset,
    read_each,
    set_text,
)
from annotator.formats.plain_text import BOM, read_text
from annotator.formats.records import (
    STATUSES,
    Detail,
    FormatError,
    Incoming,
    ReadItem,
    Remark,
    is_code,
)
from annotator.formats.sources import Entry
from annotator.formats.spans import Span, confidence_of, note
from annotator.formats.tables import check_metadata
from ml.mentions import Fragments

_XML = re.compile(
    r"\s*+((<[?!][^>]*+|\])>\s*+)*+<collection\b[^>]*+>\s*<(source|date|key|infon|document)"
)
_CODES = ("identifier", "concept_id", "cui", "mesh", "omim", "ncbi gene", "ncbi taxonomy")
_READ = ("type", "term", "name", "confidence", "score")
_BOOKKEEPING = (
    "annotator", "updated_at", "valid", "normalized", "normalized_id", "database", "biotype",
    "accession",
)  # fmt: skip
_Node = dict[str, Any]  # a document, a passage, a sentence, an annotation or a relation


class _Part(NamedTuple):
    """A passage or a sentence."""

    text: str
    offset: int  # in the file
    start: int  # in the document's text, which is later if it would touch the part before it
    nodes: list[_Node]  # which hold its annotations


def _opens_like_json(opening: str) -> bool:
    keys = (r'"passages"\s*:\s*\[', r'"offset"\s*:', r'"infons"\s*:')
    return opening.lstrip().startswith(("{", "[")) and all(re.search(x, opening) for x in keys)


def _read_xml(entry: Entry, options: ReadOptions) -> Iterator[ReadItem]:
    content = read_text(entry, limits.PARSED_WHOLE_BYTES)[0].removeprefix(BOM)
    if content.count("<") > limits.JSON_VALUES:
        cause = f"It is over the limit of {limits.JSON_VALUES:,} tags. Split it."
        raise FormatError(entry.where, cause)
    try:
        root = fromstring(content.lstrip())
    except (ParseError, DefusedXmlException, LookupError, ValueError) as error:
        raise FormatError(entry.where, f"It is not valid XML ({error}).") from error
    elements = enumerate(root.iterfind("document"), start=1)
    records = ((f"{entry.where}, document {n}", _as_json(x)) for n, x in elements)
    return read_each(entry, options, records, _document)


def _as_json(element: Element, depth: int = 4) -> _Node:
    node: _Node = {"infons": {x.get("key", ""): x.text or "" for x in element.iterfind("infon")}}
    for child in element:
        if child.tag in ("id", "offset", "text"):
            node[child.tag] = "".join(child.itertext())
        elif child.tag != "infon" and depth:
            node.setdefault(f"{child.tag}s", []).append(_as_json(child, depth - 1))
    return element.attrib | node


def _read_json(entry: Entry, options: ReadOptions) -> Iterator[ReadItem]:
    return read_each(entry, options, _json_documents(entry), _document)


def _json_documents(entry: Entry) -> Iterator[tuple[str, _Node] | FormatError]:
    """A file or a line holds a collection, a document, or a list of either."""
    is_lines = entry.path.lower().endswith((".json", ".jsonl", ".ndjson")) and is_json_lines(entry)
    for found in (
        records_by_line(entry) if is_lines else [(entry.where, load_whole(entry, "Split it."))]
    ):
        if isinstance(found, FormatError):
            yield found
            continue
        (where, value), numbers = found, count(1)
        for x in listed(
            {"content": value if isinstance(value, list) else [value]}, "content", where
        ):
            key = next((key for key in ("documents", "PubTator3") if key in x), None)
            for document in listed(x, key, where) if key else [x]:
                yield f"{where}, document {next(numbers)}", document


def _document(document: Incoming, node: _Node, options: ReadOptions) -> Iterator[Incoming | str]:
    text, parts, others = _laid_out(node, document.where)
    set_text(document, node.get("id"), text)
    infons = _infons(node)
    status = infons.pop("status") if infons.get("status") in STATUSES else None  # Suture's own
    fields = [key for key in infons if key.startswith("field:")]
    details = [Detail("field", "", key[6:], "", infons.pop(key)) for key in fields]
    document.metadata = {key.removeprefix("metadata:"): x for key, x in infons.items() if x}
    check_metadata(document.metadata, document.where)
    if not options.text_only:
        work = _Work(document)
        for part in (*parts, _Part(text, 0, 0, others)):
            work.add_mentions(part)
        work.add_relations()
        document.status, details = status, [*details, *work.details]
        annotate(document, work.spans, details, options, is_finished=bool(status))
        holders = [
            *listed(node, "passages", document.where),
            *(x for part in parts for x in part.nodes),
        ]
        yield from (f"the infon {x}" for x in work.left_out.union(*map(_infons, holders)))
    yield document


def _laid_out(node: _Node, where: str) -> tuple[str, list[_Part], list[_Node]]:
    """Return the text, its parts, and the nodes that have no text of their own."""
    pieces, parts, others, length = [""], [], [node], 0
    for passage in listed(node, "passages", where):
        sentences = listed(passage, "sentences", where)
        if passage.get("text"):
            holders = [[passage, *sentences]]
        else:
            holders = [[x] for x in sentences if x.get("text")]
            others += [passage, *(x for x in sentences if not x.get("text"))]
        for at, nodes in enumerate(holders):
            if not isinstance(text := nodes[0]["text"], str):
                raise FormatError(where, "A passage's text is not a string.")
            given = offset(nodes[0].get("offset"), "A passage", where)
            start = max(given, length + bool(pieces[-1][-1:].strip()))
            if start > limits.DOCUMENT_CHARACTERS:
                limit = f"the limit of {limits.DOCUMENT_CHARACTERS:,} characters for a document"
                raise FormatError(where, f"A passage starts at {start:,}, after {limit}.")
            pieces += [(" " if at else "\n") * (start - length), text]
            parts.append(_Part(text, given, start, nodes))
            length = start + len(text)
    return "".join(pieces), parts, others


def _infons(node: _Node) -> dict[str, str]:
    """PubTator 3 gives a concept as an object, of which its identifier is taken."""
    infons = node["infons"] if isinstance(node.get("infons"), dict) else {}
    values = {k: x.get("identifier", x) if isinstance(x, dict) else x for k, x in infons.items()}
    return {key: str(value) for key, value in values.items() if value is not None}


class _Work:
    """Gathers a document's mentions, and then the relations between them."""

    def __init__(self, document: Incoming) -> None:
        self.spans: list[Span] = []
        self.details: list[Detail] = []
        self.left_out: set[str] = set()
        self._where, self._remarks = document.where, document.remarks
        self._ids: dict[str, str] = {}
        # An id need only be distinct within its passage, so each relation has that one's ids.
        self._relations: list[tuple[_Node, Mapping[str, str]]] = []

    def add_mentions(self, part: _Part) -> None:
        annotations = [x for node in part.nodes for x in listed(node, "annotations", self._where)]
        if len(self.spans) + len(annotations) > limits.MENTIONS_PER_DOCUMENT:
            cause = f"It is over the limit of {limits.MENTIONS_PER_DOCUMENT:,} mentions a document."
            raise FormatError(self._where, cause)
        places = [self._fragments(x, part.offset) for x in annotations]
        quotes = [x["text"] if isinstance(x.get("text"), str) else None for x in annotations]
        places, own = self._settled(part, places, quotes), {}
        for annotation, fragments, quote in zip(annotations, places, quotes, strict=True):
            given, infons = str(annotation.get("id")) or "?", _infons(annotation)
            id_ = own[given] = f"{given} {len(self.spans)}" if given in self._ids else given
            self._ids.setdefault(given, id_)
            fragments = tuple((part.start + a, part.start + b) for a, b in fragments)
            if min(fragments)[0] < 0:
                raise FormatError(self._where, f"Annotation {given[:20]} lies before its passage.")
            label = infons.get("type") or "Mention"
            self.spans.append(Span(id_, label, fragments, quote, confidence_of(infons)))
            self.details += self._details(id_, infons)
        for node in part.nodes:
            scope = ChainMap(own, self._ids)
            self._relations += [(x, scope) for x in listed(node, "relations", self._where)]

    def _fragments(self, annotation: _Node, origin: int) -> Fragments:
        what, fragments = f"Annotation {str(annotation.get('id'))[:20]}", []
        for x in listed(annotation, "locations", self._where):
            start, length = (offset(x.get(y), what, self._where) for y in ("offset", "length"))
            fragments.append((start - origin, start - origin + length))
        if not fragments:
            raise FormatError(self._where, f"{what} has no location.")
        return tuple(fragments)

    def _settled(
        self, part: _Part, places: list[Fragments], quotes: list[str | None]
    ) -> list[Fragments]:
        """Some tools count bytes, and some count from the start of the passage."""

        def is_right(at: int, fragments: Fragments) -> bool:
            return min(fragments)[0] >= 0 and agrees(quotes[at], fragments, part.text)

        covered = sum(end - start for fragments in places for start, end in fragments)
        if covered > limits.COVERED_CHARACTERS or not any(quotes):
            return places
        if all(map(is_right, count(), places)):
            return places
        moved = [tuple((a + part.offset, b + part.offset) for a, b in x) for x in places]
        cause = "the offsets counted from the start of their passage"
        if not all(map(is_right, count(), moved)):
            if not (repair := find_repair(part.text, places, is_right)):
                return places
            cause, moved = repair
        self._remarks.append(
            Remark("repaired", self._where, f"Offsets were moved, because {cause}.")
        )
        return moved

    def _details(self, id_: str, infons: Mapping[str, str]) -> Iterator[Detail]:
        for key, value in infons.items():
            if key.lower() in _CODES:
                yield from _codes(id_, key, infons)
            elif key in _BOOKKEEPING:
                self.left_out.add(key)
            elif key == "note":
                yield note(id_, value)
            elif key.startswith("link:"):
                yield Detail("field_link", id_, key[5:], "", value.removeprefix("field:"))
            elif key not in _READ and value.strip():
                name = key.removeprefix("attribute:")
                is_flag = name != key and value == "true"
                yield Detail("attribute", id_, name, "", "" if is_flag else value)

    def add_relations(self) -> None:
        concepts, by_concepts, events = Concepts(self.spans, self.details), False, count(1)
        for number, (relation, ids) in enumerate(self._relations, start=1):
            infons, nodes = _infons(relation), listed(relation, "nodes", self._where)
            name = infons.pop("type", "") or infons.pop("relation", "") or "Related"
            roles = [str(x.get("role") or "") for x in nodes]
            ends = [ids.get(str(x.get("refid")), "") for x in nodes]
            if any(re.fullmatch("[0-9]+,[0-9]+", x) for x in roles):  # PubTator 3's are no mentions
                ends = [""]
            if roles[:1] == ["Trigger"] and all(ends) and all(roles):
                event = f"E{next(events)}"
                said = [
                    Detail("argument", ends[0], x, y, "") for x, y in zip(roles, ends, strict=True)
                ]
                said = [
                    Detail("event", ends[0], "", "", ""),
                    *said[1:],
                    *self._details(ends[0], infons),
                ]
                self.details += [x._replace(event=event) for x in said]
                continue
            codes = {key: x for key, x in infons.items() if key != "score" and concepts.known(x)}
            if set(roles) == {"Member"} and all(ends):
                self.details += [Detail("equivalence", x, name, "", "", group=number) for x in ends]
            elif len(ends) == 2 and all(ends):
                source, target = ends[::-1] if roles == ["Arg2", "Arg1"] else ends
                self.details.append(Detail("relation", source, name, target, ""))
            elif len(codes) == 2 and (found := concepts.relation(name, *codes.values())):
                self.details.append(found)
                by_concepts = True
            else:
                message = f"Relation {number} is left out, since it does not join two mentions."
                self._remarks.append(Remark("flagged", self._where, message))
            self.left_out |= infons.keys() - codes.keys()
        if by_concepts:
            self._remarks.append(Remark("repaired", self._where, BY_CONCEPTS))


def _codes(id_: str, key: str, infons: Mapping[str, str]) -> list[Detail]:
    names, term = infons[key].split("|"), infons.get("term", infons.get("name", ""))
    if "term" in infons and all(map(is_code, names)):  # Suture's own, which may hold any sign
        codes = [Detail("code", id_, name, "", "") for name in names]
    else:
        terminology = "ID" if key.lower() in _CODES[:3] else key.replace(" ", "")
        codes = codes_in(id_, infons[key], infons.get("type", ""), terminology)
    terms = term.split("|") if len(codes) > 1 else [term]
    if len(terms) != len(codes):
        return codes
    return [x._replace(value=x.value or y) for x, y in zip(codes, terms, strict=True)]


XML = Kind(_read_xml, opens_like=_XML.match)
JSON = Kind(_read_json, opens_like=_opens_like_json)
