"""Invented files of the kinds that hospitals' systems write."""

import base64
import io
import json
import struct
import tarfile
import zlib

from tests.support.files import zipped

RTF = r"{\rtf1\ansi{\fonttbl{\f0 Arial;}{\f1 Symbol;}}Takes 50 {\f1 m}g.\par Temp 37\'b0C}"
HTML = '<html><body><p>Takes 50 <font face="Symbol">m</font>g.<br>Temp 37&deg;C</p></body></html>'
SHOWN = "Takes 50 μg.\nTemp 37°C"
HEAD = "MSH|^~\\&|RIS||||20240102||ORU^R01|M1|P|2.5\rPID|1||000123||EXAMPLE^ANN\r"
RESULT = (
    f"{HEAD}NTE|1||Lives with EXAMPLE\rOBR|1||R77|XR^Knee|||20240101\r"
    "OBX|1|TX|REP^Report||Pain \\T\\ swelling, 37\\XB0\\C~10^9 in C:\\old||||||F\r"
    "OBX|2|TX|REP^Report||\\H\\No\\N\\ fever.\\.br\\Naïve.||||||F\r"
)


def encoded(content):
    return base64.b64encode(content.encode() if isinstance(content, str) else content).decode()


def with_attachment(content, kind):
    head = HEAD.replace("ORU^R01", "MDM^T02")
    return f"{head}TXA|1|DS\rOBX|1|ED|DOC||^application^{kind}^Base64^{encoded(content)}\r"


def reference(*attachments, **more):
    content = [{"attachment": attachment} for attachment in attachments]
    subject = {"reference": "Patient/p1", "display": "Ann EXAMPLE"}
    return {
        "resourceType": "DocumentReference",
        "id": "d1",
        "subject": subject,
        "content": content,
    } | more


def bundle(*resources):
    entries = [{"fullUrl": f"urn:uuid:{x['id']}", "resource": x} for x in resources]
    return json.dumps({"entry": entries, "resourceType": "Bundle"}, indent=1)


BUNDLE = bundle(
    {"resourceType": "Binary", "id": "b1", "contentType": "text/rtf", "data": encoded(RTF)},
    {"resourceType": "Patient", "id": "p1", "name": [{"family": "EXAMPLE"}]},
    reference({"url": "Binary/b1"}, type={"coding": [{"display": "Progress note"}]}),
    {"resourceType": "DiagnosticReport", "id": "r1", "conclusion": "No fracture."},
)


def line(text, x=50, y=700, font="F1"):
    return f"/{font} 12 Tf 0 Ts 1 0 0 1 {x} {y} Tm ({text}) Tj "


def pdf(*pages, picture=False, more=""):
    """Each page is given by its text operators. `more` is added to each page's dictionary."""
    fonts = "/F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"
    fonts += "/F2<</Type/Font/Subtype/Type1/BaseFont/Symbol>>"
    scan = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q " if picture else ""
    kids = " ".join(f"{3 + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>".encode(),
    ]
    for page in pages:
        stream = page if isinstance(page, bytes) else zlib.compress(f"{scan}BT {page} ET".encode())
        own = (
            f"/MediaBox[0 0 600 800]/Resources<</Font<<{fonts}>>>>/Contents {len(objects) + 2} 0 R"
        )
        objects.append(f"<</Type/Page/Parent 2 0 R{own}{more}>>".encode())
        objects.append(
            b"<</Length %d/Filter/FlateDecode>>stream\n%b\nendstream" % (len(stream), stream)
        )
    body = b"".join(b"%d 0 obj\n%b\nendobj\n" % x for x in enumerate(objects, start=1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF\n"


def ods_rows(rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    return "".join(
        f"<table:table-row>{''.join(map(cell.format, x))}</table:table-row>" for x in rows
    )


def ods(rows):
    """`rows` is their XML."""
    start = (
        b'<office:document-content><office:body><office:spreadsheet><table:table table:name="A">'
    )
    end = b"</table:table></office:spreadsheet></office:body></office:document-content>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": start + (rows.encode() if isinstance(rows, str) else rows) + end,
        }
    )


def xls(rows):
    """One sheet of BIFF8 labels, as the only stream of a compound file."""

    def record(kind, content=b""):
        return struct.pack("<HH", kind, len(content)) + content

    def begin(kind):
        return record(0x809, struct.pack("<HH12x", 0x600, kind))

    def entry(name, kind, child, start, size):
        fields = name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, -1, -1, child, start, size
        return struct.pack("<64sHBBiii36xiQ", *fields)

    stream = begin(5) + record(0x85, struct.pack("<IHBB", 37, 0, 1, 0) + b"A") + record(0x0A)
    stream += begin(0x10)
    for number, row in enumerate(rows):
        for column, text in enumerate(row):
            place = struct.pack("<HHHHB", number, column, 0, len(text), 1)
            stream += record(0x204, place + text.encode("utf-16-le"))
    stream = (stream + record(0x0A)).ljust(4096, b"\0")
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H10x9i", 0x3E, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, -2, 0, -2, 0, 0
    )
    chains = struct.pack("<10i", -3, -2, *range(3, 10), -2)
    folder = entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 2, 4096)
    return (
        header.ljust(512, b"\xff") + chains.ljust(512, b"\xff") + folder.ljust(512, b"\0") + stream
    )


def tar(files, mode="w"):
    """A content of None makes a link."""
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode=mode) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            if content is None:
                member.type, member.linkname = tarfile.SYMTYPE, "elsewhere"
            member.size = len((content or "").encode())
            archive.addfile(member, io.BytesIO((content or "").encode()))
    return buffer.getvalue()
