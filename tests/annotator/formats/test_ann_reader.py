import unicodedata

import pytest

from annotator.formats import limits
from tests.annotator.formats.in_memory import covered, documents, findings, refusal

TEXT = "leg pain and rash\n"
CLEAN = "T1\tADR 0 8\tleg pain\nT2\tADR 13 17\trash\nA1\tNegated T2\n"


def read(text, ann, **options):
    [document] = documents({"a.txt": text, "a.ann": ann}, **options)
    return document


@pytest.mark.parametrize(
    "ann",
    [
        pytest.param(CLEAN.replace("\n", "\r\n"), id="CRLF"),
        pytest.param(CLEAN.replace("\n", "\r"), id="CR"),
        pytest.param("\ufeff" + CLEAN, id="byte-order mark"),
        pytest.param(CLEAN.encode("utf-16"), id="UTF-16"),
        pytest.param(CLEAN.replace("\n", "\n\n"), id="blank lines"),
        pytest.param(CLEAN.replace("T2\n", "T2 \n"), id="blank after a reference"),
        pytest.param(CLEAN.replace("\t", "    "), id="spaces for tabs"),
        pytest.param(CLEAN.replace("\trash", ""), id="no quotation"),
    ],
)
def test_another_spelling_gives_the_clean_file(ann):
    annotations = read(TEXT, ann).annotations
    assert annotations.ann == CLEAN
    assert annotations.as_loaded == (ann if isinstance(ann, str) else "")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("leg pain", "not a brat line"),
        ("T2\tADR 13\trash", "T2 does not have the form"),
        ("T2\tADR -1 3\tleg", "T2 does not have the form"),
        ("T2\tADR 17 13\trash", "T2 starts at 17, after its end at 13"),
        ("T2\tADR 13 912\trash", "T2 ends at 912, but a.txt has 18 characters"),
        ("T1\tADR 13 17\trash", "T1 is already the id of line 1"),
        ("R1\tCauses Arg1:T1", "R1 does not have the form"),
        ("A1\tNegated", "A1 does not have the form"),
        ("E1\tT1", "E1 does not have the form"),
        ("T2\tADR " + ";".join(["0 1"] * 101) + "\tl", "limit of 100 fragments"),
    ],
)
def test_a_broken_line_refuses_its_document_with_file_line_and_cause(line, cause):
    [error] = findings({"a.txt": TEXT, "a.ann": f"T1\tADR 0 8\tleg pain\n\n{line}\n"})
    assert str(error).startswith("a.ann, line 3: ")
    assert cause in str(error)


STORY = "Día 1 😀\nfine\ncafé rash\nthen nausea\n"
CRLF = STORY.replace("\n", "\r\n")
NFD = unicodedata.normalize("NFD", STORY)


@pytest.mark.parametrize(
    ("counted_on", "measure", "text", "cause"),
    [
        (STORY, len, CRLF, "became CRLF"),
        (CRLF, len, STORY, "became LF"),
        (STORY, lambda s: len(s.encode("utf-16-le")) // 2, STORY, "UTF-16 units"),
        (STORY, lambda s: len(s.encode()), STORY, "UTF-8 bytes"),
        ("\ufeff" + CRLF.replace("😀", ""), len, CRLF.replace("😀", ""), "counted a byte-order"),
        (STORY, len, "\ufeff" + STORY, "did not count the byte-order"),
        (STORY, len, NFD, "decomposed"),
        (NFD, len, STORY, "were composed"),
        (STORY, len, "\ufeff" + CRLF, "CRLF after it was annotated and the offsets did not"),
    ],
)
def test_one_cause_that_explains_the_whole_file_is_repaired(counted_on, measure, text, cause):
    words = ["fine", counted_on.split()[-4], "rash", "nausea"]
    ann = "".join(
        f"T{n}\tADR {(at := measure(counted_on[: counted_on.index(w)]))} {at + measure(w)}\t{w}\n"
        for n, w in enumerate(words)
    )
    document = read(text, ann)
    assert [quote for _, quote in covered(document)] == ["fine", text.split()[-4], "rash", "nausea"]
    [remark] = document.remarks
    assert remark.outcome == "repaired"
    assert cause in remark.message
    assert not read(text, document.annotations.ann).remarks


def test_a_cause_that_explains_only_some_lines_moves_nothing():
    ann = "T1\tADR 2 6\trash\nT2\tADR 9 13\titch\n"
    document = read("a\r\nrash\r\nitch", ann)
    assert document.annotations.ann == ann
    assert [bool(m.flag) for m in document.annotations.mentions] == [True, False]
    assert document.remarks == [
        ("flagged", "a.ann, line 1", "T1: The file quotes “rash”, but its offsets cover “ras”.")
    ]


def test_a_fragment_across_a_line_end_becomes_two():
    document = read("chest\r\npain", "T1\tADR 0 11\tchest pain\n")
    assert document.annotations.ann == "T1\tADR 0 5;7 11\tchest pain\n"


def test_a_reference_to_nothing_is_kept_and_its_id_never_given_out():
    document = read(TEXT, CLEAN + "#1\tAnnotatorNotes T9\twhy?\n")
    assert document.annotations.ann.endswith("why?\n")
    assert document.annotations.next_number == 10
    assert document.remarks[0][:2] == ("flagged", "a.ann, line 4")


def test_leaving_out_a_label_takes_its_lines_along():
    ann = CLEAN.replace("T2\tADR", "T2\tOther")
    assert read(TEXT, ann, labels={"ADR"}).annotations.ann == "T1\tADR 0 8\tleg pain\n"


def test_too_many_mentions_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MENTIONS_PER_DOCUMENT", 1)
    assert "limit of 1 mentions" in refusal({"a.txt": TEXT, "a.ann": CLEAN})


@pytest.mark.parametrize(
    ("text", "ann", "cause"),
    [
        ("line\n" * 101, "T1\tA 0 504", "100 fragments or lines"),
        ("x" * 10**6, "".join(f"T{n}\tA 0 1000000\n" for n in range(9)), "8,000,000 characters"),
        ("x", "*\tEquiv T1\n" * 200_001, "200,000 lines"),
    ],
    ids=["lines of a mention", "covered text", "lines of the file"],
)
def test_what_would_grow_past_a_limit_is_refused(text, ann, cause):
    assert cause in refusal({"a.txt": text, "a.ann": ann})


def test_a_line_without_a_quotation_moves_with_the_others():
    document = read("ok\r\nrash itch", "T1\tADR 3 7\trash\nT2\tADR 8 12\n")
    assert covered(document) == [("ADR", "rash"), ("ADR", "itch")]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("rest", ["pain", "\n  T2 pain"])
def test_a_quotation_may_run_over_line_ends(end, rest):
    text = f"knee\n{rest}".replace("\n", end)
    document = read(text, f"T1\tADR 0 {len(text)}\t{text}{end}A1\tNegated T1{end}")
    assert covered(document) == [("ADR", f"knee {rest.strip()}")]
    assert [remark.outcome for remark in document.remarks] == ["repaired"]
    assert not read(text, document.annotations.ann).remarks


def test_a_span_across_an_indented_line_leaves_the_indentation_out():
    document = read("chest \n    pain", "T1\tADR 0 15\n")
    assert document.annotations.ann == "T1\tADR 0 5;11 15\tchest pain\n"


@pytest.mark.parametrize(
    "line",
    [
        "T3\tADR 0 3;1 8\tleg eg pain",
        "R1\tCauses Arg:T1 Arg:T2",
        "E1\tADR:T1 A:B:T2",
        "M1\tSeverity T1 mild",
        "N1\tReference T1 SCT:\tPain",
    ],
)
def test_a_line_that_brat_cannot_parse_is_kept_and_flagged(line):
    document = read(TEXT, f"{CLEAN}{line}\n")
    assert document.annotations.ann == f"{CLEAN}{line}\n"
    assert [remark[:2] for remark in document.remarks] == [("flagged", "a.ann, line 4")]
