"""The text of a Word document (.docx), as a person reads it with tracked changes accepted."""

from xml.etree.ElementTree import ParseError

from annotator.formats import limits
from annotator.formats.archives import ZIP_ERRORS
from annotator.formats.records import FormatError, Remark
from annotator.formats.sources import Entry
from annotator.formats.word.document import read_document
from annotator.formats.word.package import Package
from annotator.formats.word.transcript import Transcript


def read_word(entry: Entry) -> tuple[str, list[Remark]]:
    """A line per paragraph or table row, and remarks that quote whatever is left out."""
    transcript = Transcript(entry.where)
    try:
        read_document(Package(entry.read(limits.PARSED_WHOLE_BYTES), entry), transcript)
    except (*ZIP_ERRORS, ParseError, LookupError) as error:
        raise FormatError(entry.where, "It is damaged, or not a Word document.") from error
    return transcript.text(), transcript.remarks()
