"""A whole Word document: its body, what is embedded in that, and what stands beside it."""

import email
import email.policy
from functools import partial

from annotator.formats.plain_text import page_text
from annotator.formats.word.body import BodyReader
from annotator.formats.word.html import read_html
from annotator.formats.word.package import Package
from annotator.formats.word.rtf import read_rtf
from annotator.formats.word.transcript import Loss, Transcript

_MARGINS = {"header": Loss.HEADER, "footer": Loss.FOOTER}
_NOTES = {"footnotes": Loss.FOOTNOTE, "endnotes": Loss.ENDNOTE, "comments": Loss.COMMENT}


def read_document(package: Package, transcript: Transcript) -> None:
    root = package.xml(package.main)
    if root.tag in ("workbook", "presentation"):
        raise LookupError(root.tag)
    reader = BodyReader(package, partial(_read_embedded, package))
    reader.read(root, transcript, package.main)
    for kind, loss in (_MARGINS | _NOTES).items():
        for part in package.parts(kind):
            asides = package.xml(part)
            for aside in asides if kind in _NOTES else [asides]:
                if aside.get("type", "normal") == "normal":  # and no line above the notes
                    reader.read(aside, words := Transcript(transcript.where), part)
                    transcript.lose_all(loss, words)


def _read_embedded(package: Package, part: str, transcript: Transcript) -> None:
    """An altChunk: a file that Word merges into the text when it opens the document."""
    kind = package.content_type(part)
    content = package.read(part) if part else b""
    if content.startswith(b"PK"):
        read_document(Package(content, package.entry, within=package), transcript)
    elif content.lstrip().startswith(b"{\\rtf"):
        read_rtf(content, transcript)
    elif kind in ("message/rfc822", "multipart/related"):
        message = email.message_from_bytes(content.lstrip(), policy=email.policy.default)
        if (page := message.get_body(("html",))) is None:
            transcript.mark(Loss.EMBEDDED, part)
        else:
            payload = page.get_payload(decode=True)
            assert isinstance(payload, bytes)
            read_html(page_text(payload, package.entry, page.get_content_charset()), transcript)
    elif kind in ("text/html", "application/xhtml+xml"):
        read_html(page_text(content, package.entry), transcript)
    elif kind == "text/plain":
        transcript.add(package.decode(content).replace("\r\n", "\n"))
    else:
        transcript.mark(Loss.EMBEDDED, part)
    transcript.end_line()
