import pytest

from annotator.formats import limits
from tests.annotator.formats.in_memory import documents, refusal
from tests.support.files import zipped

TEXT = "Fever of 39 °C – “very” naïve CAFÉ” été\xa0»\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_encodings(encoding):
    assert documents({"a.TXT": TEXT.encode(encoding)})[0].text == TEXT


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            b"the first line\nand a second\0\x01\x02, which goes on",
            "a.txt, line 2: It holds U+0000",
        ),
        ("naïve\n".encode() + "café\n".encode("cp1252"), "a.txt, line 2: It is not UTF-8"),
        (b"%PDF-1.7", "a.txt: It is damaged, or not a PDF"),
        (b"x" * (limits.DOCUMENT_CHARACTERS + 1), "limit for a document is 1,000,000"),
        (b"x" * (limits.FILE_BYTES + 1), "over the limit of 16 MB"),
    ],
    ids=["binary", "mixed", "pdf", "long", "huge"],
)
def test_what_is_no_text_is_refused(content, message):
    assert message in refusal({"a.txt": content})


def word(body, **parts):
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    parts["document"] = f"<w:body>{body}</w:body>"
    return zipped({f"word/{k}.xml": f"<w:x {namespace}>{v}</w:x>" for k, v in parts.items()})


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def test_a_word_document_reads_as_with_its_changes_accepted():
    cells = "".join(f"<w:tc><w:p>{run(cell)}</w:p></w:tc>" for cell in ("BP", "120/80"))
    body = (
        f"<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>{run('Leg ')}<w:ins>{run('pain')}</w:ins>"
        "<w:del><w:r><w:delText>rash</w:delText></w:r></w:del>"
        '<w:r><w:br/><w:sym w:font="Symbol" w:char="F0AD"/></w:r>'
        f"<w:hyperlink>{run('CK &amp; ALT')}</w:hyperlink></w:p><w:tbl><w:tr>{cells}</w:tr></w:tbl>"
    )
    [document] = documents({"note.docx": word(body, header1=f"<w:p>{run('Ward 3')}</w:p>")})
    assert (document.name, document.text) == ("note", "Leg pain\n↑CK & ALT\nBP\t120/80\n")
    assert "left out" in document.remarks[0].message


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", word("<w:p>"), "damaged"),
        ("a.docx", zipped({"other.xml": ""}), "not a Word document"),
        ("a.docx", b"\xd0\xcf\x11\xe0....", "password"),
        ("a.doc", b"", "Save it as .docx"),
    ],
    ids=["cut off", "other zip", "encrypted", "old"],
)
def test_what_is_no_word_document_is_refused(name, content, cause):
    assert cause in refusal({name: content})


def test_word_formats_that_carry_meaning():
    def formatted(text, properties):
        return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"

    body = run("150 x10") + formatted("9", '<w:vertAlign w:val="superscript"/>')
    body += formatted("hidden", "<w:vanish/>") + formatted("/L ", '<w:vanish w:val="0"/>')
    [document] = documents(
        {"a.docx": word(f"<w:p>{body}{formatted('allergy', '<w:strike/>')}</w:p>")}
    )
    assert document.text == "150 x10⁹/L allergy\n"
    assert [remark.outcome for remark in document.remarks] == ["flagged"]
