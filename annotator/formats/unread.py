"""Formats that Suture does not read. Each is named, with what to do instead."""

import re
from collections.abc import Iterator

from annotator.formats.kinds import Kind, ReadOptions, opening_of
from annotator.formats.names import split_extension
from annotator.formats.records import FormatError, ReadItem, Remark
from annotator.formats.sources import Entry

_AS_BRAT = "Convert it to brat's .txt and .ann, or to BioC."
_CONLL = f"It is CoNLL, which has tokens and tags but not the text as it was written. {_AS_BRAT}"
_UIMA = (
    "It is UIMA's CAS, as WebAnno and INCEpTION export it. Of those only cTAKES' XMI is read. "
    f"{_AS_BRAT}"
)
_WEBANNO = f"It is WebAnno's TSV, which Suture does not read. {_AS_BRAT}"
_CDA = (
    "It is an HL7 CDA document, which Suture does not read. Ask for its narrative as text, HTML "
    "or PDF."
)
_EHOST = f"It is eHOST's or Knowtator's XML, which Suture does not read. {_AS_BRAT}"
_AS_JSON = "It is FHIR or HL7 in XML. Export FHIR as JSON, and HL7 v2 with bars between its fields."
_AS_CSV = "which Suture does not read. Save it as CSV."
_ADVICE = {
    ".doc": "It is an old Word document. Save it as .docx.",
    ".odt .pages .wpd .docm .dotx": "It is a word processor's file. Save it as .docx.",
    ".xlsb .numbers": "It is a kind of workbook that Suture does not read. Save it as .xlsx.",
    ".parquet": f"It is Parquet, {_AS_CSV}",
    ".arrow .feather": f"It is Arrow, {_AS_CSV}",
    ".sas7bdat .xpt .sav .dta .rds .rdata": f"It is a statistics package's data, {_AS_CSV}",
    ".mdb .accdb .db .sqlite .sql": "It is a database. Export the table of notes as CSV.",
    ".conll .conllu .iob .bio": _CONLL,
    ".spacy": "It is spaCy's DocBin. Write each Doc.to_json() as a line of JSON Lines.",
    ".xml": f"It is a kind of XML that Suture does not read. Save its texts as CSV. If it has "
    f"annotations: {_AS_BRAT}",
    ".eml .msg": "It is an e-mail. Save its text or its attachments.",
    ".dcm": "It is DICOM. Ask for the report as text, PDF or HL7.",
    ".png .jpg .jpeg .tif .tiff .gif .bmp .heic": "It is a picture. If it is a scan, recognise "
    "its text (OCR) first.",
    ".7z .rar .bz2 .xz .zst": "It is a kind of archive that Suture does not read. Unpack it first.",
    ".zip .gz .tar .tgz": "It is an archive within another. Unpack the one that it is in.",
}
_BY_EXTENSION = {x: advice for listed, advice in _ADVICE.items() for x in listed.split()}
_OTHER = (
    "It is not a kind of file that Suture reads, such as .txt, .ann, .docx, .pdf, .rtf, .html, "
    ".csv, .xlsx, .json, .hl7 or .zip."
)
_XML = r"\s*+(?:<[?!][^>]*+>\s*+)*+<(?:\w++:)?"  # up to the name of the root element
_SIGNATURES = {
    r"#FORMAT=WebAnno": _WEBANNO,
    rf"{_XML}ClinicalDocument\b": _CDA,
    rf"{_XML}annotations\s++textSource": _EHOST,
    rf"{_XML}\w++[^>]*?(?:http://hl7\.org/fhir|urn:hl7-org:v2xml)": _AS_JSON,
    r'\s*+\{\s*+"(?:%TYPES|%HEADER|%FEATURE_STRUCTURES|_context)"\s*+:\s*+[\[{]': _UIMA,
    r"PAR1\x15": _BY_EXTENSION[".parquet"],
}
_MAY_BE_SIGNED = re.compile(r"\s*+[#<{]|PAR1")  # one test spares a plain note all the others
_XMI = re.compile(rf"{_XML}XMI\b")
_TAGGED = re.compile(r"\S++(?:[ \t]++\S++){0,8}?[ \t]++(O|[BIESLU]-\S++)[ \t]*+(?:[\r\n]|\Z)")
_ENTITY = re.compile(r"(?i)(?!B-(pos|neg|ve))[BIESLU]-")
_CONLL_U = re.compile(r"(?:#[^\r\n]*+[\r\n]++)*+1(?:-\d)?(?:\t[^\t\r\n]++){9}[\r\n]++[12]\t")
_FIRST_LINE = 200  # characters, within which CoNLL's ends
_SAMPLE, _FEWEST_TOKENS = 200, 4  # lines


def declined(entry: Entry, advice: str) -> FormatError | Remark:
    """A file is refused if it was meant to load, and skipped if it only lies among the others."""
    if entry.named or split_extension(entry.path)[1] in (".txt", ".tsv", ".json"):
        return FormatError(entry.where, advice)
    return Remark("skipped", entry.where, advice)


def _by_content(entry: Entry, _: ReadOptions) -> Iterator[ReadItem]:
    yield declined(entry, _advice_for(opening_of(entry)) or _OTHER)


def _by_extension(entry: Entry, _: ReadOptions) -> Iterator[ReadItem]:
    yield declined(entry, _BY_EXTENSION.get(split_extension(entry.path)[1], _OTHER))


def _advice_for(opening: str) -> str:
    if _MAY_BE_SIGNED.match(opening):
        for pattern, advice in _SIGNATURES.items():
            if re.match(pattern, opening):
                return advice
        if _XMI.match(opening) and "org/apache/ctakes" not in opening:
            return _UIMA
    return _CONLL if ("\t" in opening or " O" in opening) and _is_conll(opening) else ""


def _is_conll(opening: str) -> bool:
    if opening.startswith("-DOCSTART-") or ((x := _CONLL_U.match(opening)) and "\t_" in x[0]):
        return True
    if not _TAGGED.match(opening[:_FIRST_LINE].lstrip()):
        return False
    lines = [line for line in opening.splitlines()[:_SAMPLE] if line.strip()]
    lines = lines[:-1] if len(lines) > _FEWEST_TOKENS else lines  # the last may be cut
    tags = [found[1] if (found := _TAGGED.match(line)) else "" for line in lines]
    widths = {len(line.split()) for line in lines}
    # A list of findings or of blood groups has an O too, but no entity and no full stop as a token.
    is_tagged = any(map(_ENTITY.match, tags)) or any(line.split()[0] == "." for line in lines)
    is_even = len(tags) >= _FEWEST_TOKENS and all(tags) and len(widths) == 1
    return is_even and "O" in tags and is_tagged


BY_EXTENSION = Kind(_by_extension)  # for a file that is of no other kind
KINDS = (Kind(_by_content, opens_like=_advice_for),)
