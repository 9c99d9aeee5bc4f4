"""The parts of a Word file, and their XML.

Names lose their namespaces, which differ between Word's strict and transitional formats. Only an
equation's elements keep a prefix, `m:`, since they reuse the names of runs and texts.
"""

import io
import posixpath
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from annotator.formats import limits
from annotator.formats.archives import open_zip
from annotator.formats.plain_text import BOM, decode
from annotator.formats.records import FormatError
from annotator.formats.sources import Entry

_TYPES = "[content_types].xml"
_PART_BYTES = 2 * limits.FILE_BYTES
_LEAST_COST = 16 * 1024  # of reading a part, so that tiny ones can't be read without end


class Relationship(NamedTuple):
    kind: str  # such as styles or header
    part: str


class Package:
    def __init__(self, content: bytes, entry: Entry, within: "Package | None" = None) -> None:
        """An embedded document counts towards the limit of the one that it is `within`."""
        self.entry = entry
        self._outermost: Package = within._outermost if within else self
        self._unpacked = 0
        self._archive = open_zip(io.BytesIO(content), entry.where, limits.PARSED_WHOLE_BYTES)
        self._entries = {x.filename.replace("\\", "/").lower(): x for x in self._archive.infolist()}
        self._relationships: dict[str, dict[str, Relationship]] = {}
        named = [x for x in self._entries if x.startswith("word/document") and x.endswith(".xml")]
        self.main = (self._targets("", "officeDocument") or sorted(named))[0]

    def __contains__(self, part: str) -> bool:
        return part in self._entries

    def read(self, part: str) -> bytes:
        entry = self._entries[part]
        self._outermost._unpacked += max(entry.file_size, _LEAST_COST)
        if entry.file_size > _PART_BYTES:
            limit = limits.megabytes(_PART_BYTES)
        elif self._outermost._unpacked > limits.PARSED_WHOLE_BYTES:
            limit = limits.megabytes(limits.PARSED_WHOLE_BYTES)
        else:
            return self._archive.read(entry)
        raise FormatError(self.entry.where, f"Its text unpacks to more than the limit of {limit}.")

    def decode(self, content: bytes) -> str:
        """An embedded text or web page."""
        return decode(content, self.entry.where, self.entry.encodings)[0].removeprefix(BOM)

    def xml(self, part: str) -> Element:
        root: Element = fromstring(self.read(part))
        for element in root.iter():
            namespace, _, name = element.tag.rpartition("}")
            element.tag = f"m:{name}" if namespace.endswith("/math") else name
            if element.attrib:
                element.attrib = {k.rpartition("}")[2]: v for k, v in element.attrib.items()}
        return root

    def parts(self, kind: str) -> list[str]:
        """The main part's companions of one kind: those it names, or else those named so."""
        stem = f"word/{kind.lower()}"
        named = (x for x in self._entries if x.removesuffix(".xml").rstrip("0123456789") == stem)
        return self._targets(self.main, kind) or sorted(named)

    def first(self, kind: str) -> Element:
        """The XML of the companion of that kind, which is empty if there is none."""
        return next(map(self.xml, self.parts(kind)), Element(kind))

    def content_type(self, part: str) -> str:
        """The media type that the file declares for a part, or nothing."""
        types = self._content_types
        return types.get(f"/{part}") or types.get(part.rpartition(".")[2], "")

    @cached_property
    def _content_types(self) -> dict[str, str]:
        listed = self.xml(_TYPES) if _TYPES in self else ()
        return {
            (x.get("PartName") or x.get("Extension", "")).lower(): x.get("ContentType", "").lower()
            for x in listed
        }

    def target(self, part: str, reference: str) -> str:
        """The part that another one refers to by this id. Nothing, if it is not in the file."""
        found = self.relationships(part).get(reference)
        return found.part if found else ""

    def relationships(self, part: str) -> dict[str, Relationship]:
        """What a part refers to within the file, by id."""
        if part not in self._relationships:
            folder, name = posixpath.split(part)
            listing = posixpath.join(folder, "_rels", f"{name}.rels")
            found = self._relationships[part] = {}
            for x in self.xml(listing) if listing in self else ():
                path = posixpath.normpath(posixpath.join("/", folder, x.get("Target", "")))
                spellings = (y.lstrip("/").lower() for y in (path, unquote(path)))
                if target := next((y for y in spellings if y in self), None):
                    kind = x.get("Type", "").rpartition("/")[2]
                    found[x.get("Id", "")] = Relationship(kind, target)
        return self._relationships[part]

    def _targets(self, part: str, kind: str) -> list[str]:
        return sorted({x.part for x in self.relationships(part).values() if x.kind == kind})


def child(element: Element | None, *path: str) -> Element | None:
    """The first element along these names."""
    for name in path:
        element = next((x for x in (() if element is None else element) if x.tag == name), None)
    return element


def value(element: Element | None, *path: str, default: str = "") -> str:
    found = child(element, *path)
    return default if found is None else found.get("val", default)


def number(element: Element | None, *path: str, default: int = 0) -> int:
    written = value(element, *path)
    return int(written) if written.removeprefix("-").isdecimal() and len(written) < 12 else default


def is_on(element: Element | None, *path: str) -> bool:
    """A switch is on if it is there and doesn't say otherwise."""
    found = child(element, *path)
    return found is not None and found.get("val") not in ("0", "false", "off", "none")
