"""Texts as hospitals' systems and offices write them."""

from annotator.formats.hospital import fhir, hl7v2, html, pdf, rtf, text_tables, xls_ods
from annotator.formats.kinds import Kind

KINDS: tuple[Kind, ...] = (
    pdf.KIND,
    rtf.KIND,
    html.KIND,
    hl7v2.KIND,
    fhir.KIND,
    xls_ods.KIND,
    text_tables.KIND,
)
