import gzip
import json
import subprocess
import sys
import tarfile
import zlib
from contextlib import ExitStack

import pytest

from annotator.formats import limits
from annotator.formats.kinds import ReadOptions
from annotator.formats.reader import Reader
from annotator.formats.records import FormatError, Incoming
from annotator.formats.sources import find_entries
from tests.annotator.formats.hospital_samples import (
    BUNDLE,
    HEAD,
    HTML,
    RESULT,
    RTF,
    SHOWN,
    bundle,
    encoded,
    line,
    ods,
    ods_rows,
    pdf,
    reference,
    tar,
    with_attachment,
    xls,
)
from tests.annotator.formats.in_memory import documents, findings, refusal
from tests.support import files

REPORT = "Pain & swelling, 37°C\n10^9 in C:\\old\nNo fever.\nNaïve."
CONLL = "Knee\tB-Finding\npain\tI-Finding\n.\tO\n\nWell\tO\n"


def texts(name, content):
    return [document.text for document in documents({name: content})]


def on_disk(folder, contents, limit=None):
    paths = [files.write(folder, contents) / name for name in contents]
    with ExitStack() as opened:
        found = Reader(find_entries(paths, opened, limit), ReadOptions())
        return [(x.name, x.text) if isinstance(x, Incoming) else str(x) for x in found]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *((name, RTF) for name in ("a.rtf", "a.txt", "a.doc")),
        *(
            ("a.rtf", RTF.replace(r"\'b0", "°").encode(x))
            for x in ("utf-8-sig", "utf-16", "cp1252")
        ),
        *((name, HTML) for name in ("a.html", "a.txt")),
        (
            "a.htm",
            HTML.replace("&deg;", "°")
            .replace("<body>", "<meta CHARSET=ISO-8859-1>")
            .encode("cp1252"),
        ),
    ],
    ids=lambda value: value[:5] if isinstance(value, str) else "bytes",
)
def test_rtf_and_html_read_as_they_show(name, content):
    assert [text.strip() for text in texts(name, content)] == [SHOWN]


def test_nothing_after_the_end_of_rtf_vanishes():
    [document] = documents({"a.rtf": r"{\rtf1 One}" "\r\n" r"{\rtf1 Two} Three"})
    assert document.text == "One\nTwo"
    assert "“Three”" in document.caution


def test_rtf_that_is_cut_short_is_refused():
    assert "cut short" in refusal({"a.rtf": RTF[:-1]})


def test_a_pdf_keeps_symbols_raised_digits_and_the_order_within_a_line():
    first = line("50") + line("m", 67, font="F2") + line("g, 10", 74) + "/F1 7 Tf 4 Ts (9) Tj "
    first += "/F1 12 Tf 0 Ts (/L) Tj " + line("no", 150, 680) + line("Fever:", 50, 680)
    [document] = documents({"a.pdf": pdf(first, line("Page two"))})
    assert document.text.replace("µ", "μ") == "50 μg, 10⁹/L\nFever: no\n\nPage two\n"
    assert document.remarks == []


def test_a_scan_is_refused_as_one():
    assert "probably a scan" in refusal({"a.pdf": pdf("", picture=True)})


def test_what_a_pdf_shows_beside_its_text_is_flagged():
    comment = "/Annots[<</Subtype/Text/Rect[0 0 9 9]/Contents(Wrong knee)>>]"
    [document] = documents({"a.pdf": pdf(line("Fax"), "", picture=True, more=comment)})
    assert "“Wrong knee”" in document.caution
    assert "such as scans, are left out: “page 2”" in document.caution
    assert "wrongly recognised: “page 1”" in document.caution


@pytest.mark.parametrize(
    "content",
    [
        RESULT,
        *(RESULT.replace("\r", end) for end in ("\n", "\r\n")),
        RESULT.replace("\\.br\\", "\n"),
        RESULT.replace("fever", "fe\rADD|ver").replace("ver.\\.br\\Naïve.||||||F", "ver.~Naïve."),
        RESULT.replace("|", "#"),
        RESULT.replace("&|", "&#|"),
        f"\x0b{RESULT}\x1c\r",
        f"FHS|^~\\&|\rBHS|^~\\&|\r{RESULT}BTS|1\rFTS|1\r",
        RESULT.encode("utf-16"),
        RESULT.replace("2.5", "2.5||||||8859/1").encode("latin-1"),
    ],
    ids=["CR", "LF", "CRLF", "bare break", "ADD", "#", "2.7", "MLLP", "batch", "UTF-16", "Latin-1"],
)
@pytest.mark.parametrize("name", ["a.hl7", "a.txt"])
def test_every_spelling_of_an_hl7_result_gives_its_report(name, content):
    [document] = documents({name: content})
    assert (document.name, document.text) == ("a", REPORT)
    assert document.metadata == {"type": "Knee", "date": "20240101"}
    assert document.remarks[-1].message == "Segments left out: PID, NTE after PID."


def test_each_hl7_report_is_a_document_and_other_messages_are_counted():
    second = "OBR|2\rOBX|1|NM|K^Potassium||5.9|mmol/L|3.5-5.0|H\rNTE|1||Haemolysed.\r"
    second += "OBX|2|XPN|N^Name||EXAMPLE^ANN\rOBX|3|ST|C^Colour||red||||||W\r"
    one, two, other = findings({"a.hl7": RESULT + second + HEAD.replace("ORU", "ADT")})
    assert (one.name, two.name, other.where) == ("a/1", "a/2", "a.hl7, 1 ADT message")
    assert two.text == "Potassium: 5.9 mmol/L (3.5-5.0) H\nHaemolysed."
    assert "XPN" in two.caution
    assert "deleted or wrong" in two.caution


@pytest.mark.parametrize(
    ("content", "kind"), [(RTF, "RTF"), (HTML, "HTML"), (SHOWN, "plain")], ids=str
)
def test_an_hl7_attachment_is_read(content, kind):
    assert [text.strip() for text in texts("a.hl7", with_attachment(content, kind))] == [SHOWN]


def test_an_hl7_attachment_may_go_on_in_the_next_segment():
    whole = with_attachment(pdf(line("No fever.")), "PDF")
    split = f"{whole[:-202]}\rOBX|2|ED|DOC||^application^PDF^Base64^{whole[-202:]}"
    assert texts("a.hl7", split) == ["No fever.\n"]


@pytest.mark.parametrize("following", ["", RESULT], ids=["last", "before another"])
@pytest.mark.parametrize(
    ("rest", "text"),
    [
        ("|or hip", "Knee"),
        ("|| K 4.1 rest||||||F", "Knee"),
        ("||||||F\nor hip", "Knee"),
        ("\rNTE|1||Called ward | spoke to nurse", "Knee\nCalled ward "),
        ("\nCBC|normal\nmore text||||||F", "Knee"),
        ("\r\n=====\r\n--- message 2 for EXAMPLE ANN ---\r\n=====", "Knee"),
        ("\rZPI1|EXAMPLE^ANN\rNTE|1||Seen.", "Knee\nSeen."),
        ("\rpid|1||000123||EXAMPLE^ANN", "Knee"),
        ("\nand hip||||||F", "Knee\nand hip"),
        ("\nand hip\rNTE|1||Seen.", "Knee\nand hip\nSeen."),
    ],
)
def test_stray_hl7_text_is_flagged_and_never_quoted(rest, text, following):
    document, *_ = documents({"a.hl7": f"{HEAD}OBX|1|TX|||Knee{rest}\r\n{following}"})
    assert (document.text, bool(document.caution)) == (text, True)
    assert not any(x in str(document.remarks) for x in ("EXAMPLE", "ZPI1", "CBC", "hip", "nurse"))


def test_sound_hl7_fields_and_wrapped_base64_are_not_flagged():
    sound = "OBX|1|TX|||Knee|||N|||F|||20240102||7^Lee Ann\rNTE|1|L|Seen.|RE^A remark\rZDS|1\r"
    attached = with_attachment("No fever since Monday.", "plain")
    found = documents({"a.hl7": f"{HEAD}{sound}{attached[:-9]}\r\n{attached[-9:]}"})
    assert [x.text.strip() for x in found] == ["Knee\nSeen.", "No fever since Monday."]
    assert [x.caution for x in found] == ["", ""]


def test_a_web_page_keeps_a_bracket_that_opens_no_tag():
    assert texts("a.html", "<p>If INR<target give 5 mg</p>") == ["If INR<target give 5 mg\n"]


@pytest.mark.parametrize(
    "note",
    [
        "Tremor O\nRigidity O\nAtaxia O\nNystagmus O\nGait normal\n",
        "Mother O\nFather B-neg\nBaby O\nDonor O\n",
    ],
)
def test_a_list_of_findings_is_not_conll(note):
    assert texts("a.txt", note) == [note]


def test_a_damaged_hl7_segment_is_not_taken_for_text():
    assert "before a segment's name" in refusal({"a.hl7": RESULT + "> PID|2||||EXAMPLE"})


def test_a_bad_hl7_message_is_refused_by_its_line_and_the_next_loads():
    error, document = findings({"a.hl7": with_attachment("x", "PDF")[:-3] + "*\r" + RESULT})
    assert str(error) == "a.hl7, line 1: Its attachment is not valid Base64."
    assert document.text == REPORT


@pytest.mark.parametrize(
    "content",
    [BUNDLE, json.dumps(json.loads(BUNDLE)), f"[{BUNDLE}]"],
    ids=["indented", "one line", "list"],
)
def test_a_fhir_bundle_gives_its_documents_without_the_patient(content):
    note, report, others = findings({"Ann_EXAMPLE.json": content})
    assert (note.name, note.text) == ("DocumentReference/d1", SHOWN)
    assert note.metadata == {"type": "Progress note"}
    assert note.remarks[0].message == "Left out: subject."
    assert (report.name, report.text) == ("DiagnosticReport/r1", "No fracture.")
    assert "Patient (1)" in others.message


def test_of_a_fhir_documents_formats_one_is_read():
    plain = {"contentType": "text/plain; charset=ISO-8859-1", "data": encoded(b"37\xb0C")}
    resource = reference({"contentType": "text/html", "data": encoded(HTML)}, plain)
    [document] = documents({"a.json": json.dumps(resource, indent=1)})
    assert document.text == "37°C"
    assert "text/html" in document.caution


@pytest.mark.parametrize(
    ("resource", "words"),
    [
        (reference({"url": "Binary/absent"}), "fetches nothing"),
        (reference({"data": encoded("Wrong")}, status="entered-in-error"), "entered in error"),
        (reference({"contentType": "image/png", "data": encoded("x")}), "image/png"),
    ],
)
def test_a_fhir_document_without_a_text_is_reported(resource, words):
    [found] = findings({"a.json": bundle(resource)})
    assert not isinstance(found, Incoming)
    assert words in str(found)


def test_a_record_that_only_mentions_a_resource_type_is_no_fhir():
    assert texts("a.jsonl", '{"resourceType": "DocumentReference", "text": "a rash"}') == ["a rash"]


ROWS = [["id", "text"], ["n1", "A rash\ton both arms, naïve"]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xls", xls(ROWS)),
        ("a.ods", ods(ods_rows(ROWS).replace("\t", "<text:tab/>"))),
        ("a.xls", "\n".join(map("|".join, ROWS))),
    ],
    ids=["xls", "ods", "text named .xls"],
)
def test_other_workbooks_are_tables(name, content):
    assert [[x.name, x.text] for x in documents({name: content})] == ROWS[1:]


def test_formats_that_calamine_drops_are_flagged():
    *_, remark = findings({"a.ods": ods('<x style:font-name="Symbol"/>' + ods_rows(ROWS))})
    assert "μg may read mg" in remark.message


@pytest.mark.parametrize(
    ("name", "mode"), [("a.tar", "w"), ("a.tar.gz", "w:gz"), ("a.TGZ", "w:gz")]
)
def test_a_tar_is_read_as_its_folder(tmp_path, name, mode):
    inside = {"./top/é/1.txt": "rash", "top/._1.txt": "", "top/../x.txt": "", "top/link.txt": None}
    assert on_disk(tmp_path, {name: tar(inside, mode)}) == [
        f"{name}/top/../x.txt: Its path leads out of the tar.",
        f"{name}/top/link.txt: It is a link, or not a file.",
        ("é/1", "rash"),
    ]


def test_a_gz_is_read_as_the_file_in_it(tmp_path):
    packed = {"a.txt.gz": gzip.compress(b"rash"), "b.csv.gz": gzip.compress(b"text\nan itch")}
    assert on_disk(tmp_path, packed) == [("a", "rash"), ("b/1", "an itch")]


@pytest.mark.parametrize("end", [600, 1024, 1100])
def test_a_tar_that_is_cut_short_is_refused(tmp_path, end):
    [error] = on_disk(tmp_path, {"a.tar": tar({"1.txt": "a" * 200, "2.txt": "b"})[:end]})
    assert error.startswith("a.tar: It is damaged")


def test_a_loads_gz_files_share_one_limit(tmp_path):
    packed = {
        f"{name}.txt.gz": gzip.compress(b"a" * size)
        for name, size in [("a", 6), ("b", 6), ("c", 1)]
    }
    error, *loaded = on_disk(tmp_path, packed, limit=10)
    assert error.startswith("b.txt.gz: It unpacks to more than")
    assert loaded == [("a", "aaaaaa"), ("c", "a")]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.txt", CONLL, "CoNLL"),
        ("a.txt", CONLL.replace("\t", " NN ").replace("\n", "\r\n"), "CoNLL"),
        ("a.tsv", "#FORMAT=WebAnno TSV 3.3\n", "WebAnno"),
        ("a.xmi", '<?xml version="1.0"?><xmi:XMI xmlns:cas="http:///uima/cas.ecore"/>', "UIMA"),
        ("a.xml", '<?xml version="1.0"?>\n<ClinicalDocument xmlns="urn:hl7-org:v3"/>', "CDA"),
        ("a.txt.knowtator.xml", '<annotations textSource="a.txt"/>', "eHOST"),
        ("a.parquet", "PAR1", "Parquet"),
        ("a.xls", "<table><tr><td>a</td></tr></table>", "web page"),
    ],
)
def test_what_is_not_read_is_named(name, content, words):
    assert words in refusal({name: content})


@pytest.mark.parametrize(
    "note",
    [
        "MSH levels are normal.\nPID: none",
        "Blood group O\nRhesus negative\nNo fever\nWell\n",
        "Call, text\nor write, if it gets worse\n",
        "Drug|Dose|Comment\nCalmex|5 mg|at night\n",
        "ID|Comment\n1|Sample lost\n\nShe feels well.\nNo fever.\n",
        "Lipid\tReport\nLDL\thigh\n",
        "<b>Pain</b> {left} knee",
        '[Name] says {"no": 1}',
    ],
)
def test_an_ordinary_note_is_taken_as_it_is(note):
    assert texts("a.txt", note) == [note]


@pytest.mark.parametrize(
    "text", [RTF, HTML, RESULT, BUNDLE, CONLL, "id|text\n1|a\n", "%PDF-1.4"], ids=lambda x: x[:4]
)
@pytest.mark.parametrize("text_only", [False, True])
def test_a_txt_with_an_ann_is_taken_as_it_is(text, text_only):
    [document] = documents({"a.txt": text, "a.ann": ""}, text_only=text_only)
    assert document.text == text


def test_a_parser_that_takes_too_long_is_stopped_and_the_next_file_loads(monkeypatch):
    monkeypatch.setattr(limits, "PARSER_SECONDS", 0.05)
    [error] = findings({"a.rtf": "{\\rtf1" + "{}" * 3_000_000 + "}"})
    assert isinstance(error, FormatError)
    assert "0.05 seconds" in error.cause
    monkeypatch.undo()
    assert texts("a.rtf", RTF) == [SHOWN]


UNDER_A_CAP = """
import resource, sys
from contextlib import ExitStack
from pathlib import Path
from annotator.formats.kinds import ReadOptions
from annotator.formats.reader import Reader
from annotator.formats.sources import find_entries
resource.setrlimit(resource.RLIMIT_AS, (400 * 2**20, 400 * 2**20))
with ExitStack() as opened:
    for found in Reader(find_entries([Path(sys.argv[1])], opened), ReadOptions()):
        print(type(found).__name__, found.where)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap.")
def test_bombs_are_refused_under_a_cap_on_memory(tmp_path):
    blanks = b" " * limits.MB
    packer = zlib.compressobj()
    start = packer.compress(blanks) + packer.flush(zlib.Z_FULL_FLUSH)
    more = packer.compress(blanks) + packer.flush(zlib.Z_FULL_FLUSH)
    header = tarfile.TarInfo("a")
    header.type, header.size = tarfile.GNUTYPE_LONGNAME, 2**32
    rows = ods_rows([["a rash"]]).replace("-row>", '-row table:number-rows-repeated="999999">', 1)
    bombs = {
        "a.txt.gz": gzip.compress(blanks * 4) * 100,
        "b.tar": header.tobuf(tarfile.GNU_FORMAT) + blanks,
        "c.pdf": pdf(start + more * 2000),
        "d.ods": ods(rows.replace("-cell ", '-cell table:number-columns-repeated="90" ')),
        "e.hl7": HEAD + "OBX|1|TX|||" + "^" * 4_000_000,
        "f.rtf": "{\\rtf1" + "{" * 4_000_000,
    }
    folder = files.write(tmp_path / "in", bombs | {"z.html": HTML})
    command = [sys.executable, "-c", UNDER_A_CAP, folder]
    said = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    wanted = [*(f"FormatError in/{name}" for name in bombs), "Incoming in/z.html"]
    assert [row.partition(",")[0] for row in said.splitlines()] == wanted
