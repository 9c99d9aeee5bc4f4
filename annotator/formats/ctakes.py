"""cTAKES' output, which is UIMA's XMI: its mentions, with their assertions and their concepts."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from annotator.formats import limits
from annotator.formats.plain_text import check_document
from annotator.formats.records import Annotations, Detail, FileMention, FormatError, is_code
from annotator.formats.sources import Entry
from ml.mentions import tidy

_TYPES = "{http:///org/apache/ctakes/typesystem/type/%s.ecore}"
_ID, _SOFA = "{http://www.omg.org/XMI}id", "{http:///uima/cas.ecore}Sofa"
_FLAGS = {
    ("polarity", "-1"): "Negated",
    ("uncertainty", "1"): "Uncertain",
    ("conditional", "true"): "Hypothetical",
    ("historyOf", "1"): "Historical",
}


def read_ctakes(entry: Entry) -> tuple[str, Annotations]:
    try:
        root = fromstring(entry.read(limits.PARSED_WHOLE_BYTES))
    except (ParseError, DefusedXmlException, LookupError, ValueError) as error:
        raise FormatError(entry.where, f"It is no valid XMI ({error}).") from error
    sofa = next((x for x in root.iter(_SOFA) if x.get("sofaID") == "_InitialView"), None)
    if sofa is None or not any(x.tag.startswith(_TYPES[:28]) for x in root):
        raise FormatError(entry.where, "Of UIMA's files, only cTAKES' own are read.")
    check_document(text := sofa.get("sofaString", ""), entry.where)
    # Java counts a character beyond U+FFFF twice.
    doubles = [at for at, x in enumerate(text) if x > "\uffff"]
    doubles = [at + before for before, at in enumerate(doubles)]
    by_id, read = {x.get(_ID): x for x in root}, Annotations("", [], set(), 1)
    for x in root:
        label = x.tag.removeprefix(_TYPES % "textsem")
        if label == x.tag or not label.endswith("Mention") or x.get("sofa") != sofa.get(_ID):
            continue
        ends = [x.get("begin", "0"), x.get("end", "0")]
        if not all(end.isdecimal() and len(end) < 10 for end in ends):
            raise FormatError(entry.where, f"Its {label} {x.get(_ID)} has no begin and end.")
        start, end = (int(at) - bisect_left(doubles, int(at)) for at in ends)
        if end > len(text):
            raise FormatError(entry.where, f"Its {label} {x.get(_ID)} ends after the text.")
        if fragments := tidy(text, [(start, end)]):
            id_ = f"T{len(read.mentions) + 1}"
            read.mentions.append(
                FileMention(id_, label.removesuffix("Mention") or label, fragments)
            )
            read.details += dict.fromkeys(_details_of(x, id_, by_id))
    return text, read


def _details_of(x: Element, id_: str, by_id: Mapping[str | None, Element]) -> Iterator[Detail]:
    flags = [name for (key, value), name in _FLAGS.items() if x.get(key) == value]
    flags += ["Someone else"] if x.get("subject", "patient") not in ("patient", "") else []
    yield from (Detail("attribute", id_, name, "", "") for name in flags)
    for concept in (by_id[y] for y in x.get("ontologyConceptArr", "").split() if y in by_id):
        own = f"{concept.get('codingScheme', '')}:{concept.get('code', '')}"
        if is_code(name := own if is_code(own) else f"UMLS:{concept.get('cui', '')}"):
            yield Detail("code", id_, name, "", " ".join(concept.get("preferredText", "").split()))
