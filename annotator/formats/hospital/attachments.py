"""The text of a file that an HL7 message or a FHIR resource carries within it."""

import base64
import re

from annotator.formats.hospital import pdf, rtf
from annotator.formats.plain_text import decode_stated, page_text
from annotator.formats.records import FormatError
from annotator.formats.rich_text import Shown, html_text, without_markup
from annotator.formats.sources import Entry

_CHARSET = re.compile(r'(?i)charset="?([\w-]+)')


def from_base64(data: str, where: str) -> bytes:
    packed = "".join(data.split()).rstrip("=")
    try:
        return base64.b64decode(packed + "=" * (-len(packed) % 4), b"-_", validate=True)
    except ValueError as error:
        raise FormatError(where, "Its attachment is not valid Base64.") from error


def attachment_text(content: bytes, media_type: str, entry: Entry) -> Shown:
    """`media_type` is a MIME type, or HL7's name for one."""
    kind, charset = media_type.lower(), x[1] if (x := _CHARSET.search(media_type)) else ""
    if content.startswith(b"%PDF-") or "pdf" in kind:
        return pdf.text_of(content, entry.where)
    if content.lstrip().startswith(b"{\\rtf") or "rtf" in kind:
        return rtf.text_of(content, entry.where)
    if "htm" in kind:
        return html_text(page_text(content, entry, charset), entry.where)
    if re.match(r"$|te?xt\b|plain", kind) and not re.search("xml|cda", kind):
        text = re.sub(r"\r\n?", "\n", decode_stated(content, entry, charset))
        if not text.lstrip().startswith(("<?xml", "<ClinicalDocument")):
            return without_markup(text, entry.where)
    cause = f"Its attachment is {media_type[:100] or 'XML'}. Suture reads text, HTML, RTF and PDF."
    raise FormatError(entry.where, cause)
