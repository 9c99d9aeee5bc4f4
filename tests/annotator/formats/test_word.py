"""A Word file's text is what a person reads in it, and what is left out is reported."""

import pytest

from tests.annotator.formats.in_memory import documents, refusal
from tests.support.word import docx, font, paragraph, part, relationships, run, tag

SYMBOL = font("Symbol")


def read(body, files=None, **parts):
    """The text, and what the report flags."""
    [document] = documents({"a.docx": docx(body, files, **parts)})
    return document.text, " ".join(x.message for x in document.remarks if x.outcome == "flagged")


def line(*content, **parts):
    text, flagged = read(paragraph(*content), **parts)
    assert flagged == ""
    return text.removesuffix("\n")


def symbol(name, code):
    return tag("r", tag("sym", font=name, char=code))


def style(name, kind, *content):
    return tag("style", *content, type=kind, styleId=name)


def field(instruction, *result, data=""):
    def mark(kind, *content):
        return tag("r", tag("fldChar", *content, fldCharType=kind))

    instruction = instruction if "<" in instruction else tag("r", tag("instrText", instruction))
    shown = mark("separate") + "".join(result) if result else ""
    return mark("begin", data and tag("ffData", data)) + instruction + shown + mark("end")


def control(properties, *content):
    return tag("sdt", tag("sdtPr", properties), tag("sdtContent", *content))


def row(*cells, properties=""):
    return tag("tr", properties, *(tag("tc", x if "<" in x else paragraph(x)) for x in cells))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (run("m ³ £ D ­", SYMBOL), "μ ≥ ≤ Δ ↑"),
        (run("\uf06d μ", SYMBOL), "μ μ"),
        (run("m", font("SymbolMT")), "μ"),
        (run("m³", tag("rFonts", ascii="Arial", hAnsi="Symbol")), "m≥"),
        (run("m", tag("rFonts", ascii="Arial", cs="Symbol")), "m"),
        (run("m", font("Segoe UI Symbol")), "m"),
        (run("¨oþýüàáŸ", font("Wingdings")), "☐☐☑☒✓→↑•"),
        (run("£RT", font("Wingdings 2")), "☐☑☒"),
        (symbol("Symbol", "F06D") + symbol("Symbol", "0044"), "μΔ"),
        (symbol("Wingdings", "F0FE") + symbol("Segoe UI Symbol", "2610"), "☑☐"),
        (field(' SYMBOL 109 \\f "Symbol" \\s 12 '), "μ"),
        (run("10") + run("−3", tag("vertAlign", val="superscript")), "10⁻³"),
        (run("10") + run("9", tag("position", val="8")), "10⁹"),
        (run("10") + run("9 ", tag("position", val="3")) + run("/L"), "10⁹ /L"),
        (run("&gt; ", tag("u", val="single")) + run("65"), "≥ 65"),
        (run("age ") + run("&gt;", tag("u", val="single")) + run("65"), "age ≥65"),
    ],
)
def test_a_character_is_what_its_font_draws(content, expected):
    assert line(content) == expected


def test_a_format_is_inherited_through_styles():
    styles = (
        style("Greek", "character", tag("rPr", SYMBOL))
        + style("Unit", "character", tag("basedOn", val="Greek"))
        + style("Formula", "paragraph", tag("rPr", SYMBOL))
        + style("Power", "character", tag("rPr", tag("vertAlign", val="superscript")))
        + style("Loop", "character", tag("basedOn", val="Loop"))
    )
    unit, power, loop = (tag("rStyle", val=x) for x in ("Unit", "Power", "Loop"))
    assert (
        line("50 ", run("m", unit), run("g/m", loop), run("2", power), styles=styles) == "50 μg/m²"
    )
    themed = run("a", tag("rFonts", asciiTheme="minorHAnsi"))
    assert line(tag("pPr", tag("pStyle", val="Formula")), "a", themed, styles=styles) == "αa"


def test_two_hiding_styles_cancel_out():
    hiding = tag("rPr", tag("vanish"))
    styles = style("P", "paragraph", hiding) + style("C", "character", hiding)
    body = paragraph(
        tag("pPr", tag("pStyle", val="P")), "gone", run("seen", tag("rStyle", val="C"))
    )
    assert read(body, styles=styles) == ("seen\n", "Hidden text is left out: “gone”.")


def test_an_unknown_symbol_never_reads_as_a_letter():
    text, flagged = read(paragraph(run("l", font("MT Extra")), symbol("Ward Signs", "F041")))
    assert (text, "“MT Extra”, “Ward Signs”" in flagged) == ("\ufffd\ufffd\n", True)


def test_a_font_that_the_file_calls_symbols_is_flagged():
    fonts = tag("font", tag("charset", val="02"), name="Ward Signs")
    assert "“Ward Signs”" in read(paragraph(run("m", font("Ward Signs"))), fontTable=fonts)[1]


def math(name, *content, **parts):
    def said(text):
        return text if text.startswith("<") else tag("m:r", tag("m:t", text))

    named = (tag(f"m:{x}", said(y)) for x, y in parts.items())
    return tag(f"m:{name}", *map(said, content), *named)


HALF = math("f", num="1", den="2")


@pytest.mark.parametrize(
    ("equation", "expected"),
    [
        ([HALF], "1/2"),
        (["1", HALF, "x"], "1 1/2 x"),
        ([math("f", num="140−age", den="72×Cr")], "(140−age)/(72×Cr)"),
        ([math("f", num=HALF, den="3")], "(1/2)/3"),
        ([math("sSup", e="10", sup="9")], "10⁹"),
        ([math("sSup", e="Cr", sup="−1.2"), "5"], "Cr^(−1.2) 5"),
        ([math("sSub", e="O", sub="2"), "+", math("sSub", e="C", sub="max")], "O₂+C_max"),
        ([math("sPre", sub="", sup="131", e="I")], "¹³¹I"),
        ([math("f", num="QT", den=math("rad", deg="", e="RR"))], "QT/√RR"),
        ([math("rad", deg="3", e="a+b"), "+", math("rad", deg="5", e="2")], "∛(a+b)+2^(1/5)"),
        (
            [math("d", math("dPr", tag("m:endChr", val="]")), math("e", "0"), math("e", "1"))],
            "(0|1]",
        ),
        ([math("nary", math("naryPr", tag("m:chr", val="∑")), sub="i", sup="n", e="x")], "∑_i ⁿ x"),
        ([math("func", fName="log", e="2")], "log 2"),
        ([math("bar", math("barPr", tag("m:pos", val="top")), e="c")], "c\u0305"),
        ([math("m", math("mr", math("e", "1"), math("e", "2")), math("mr", e="3"))], "1, 2; 3"),
        ([tag("m:r", tag("rPr", SYMBOL), tag("m:t", "m"))], "μ"),
    ],
)
def test_an_equation_keeps_its_structure(equation, expected):
    assert line(math("oMath", *equation)) == expected


def test_a_fraction_stays_apart_from_the_text_around_it():
    assert line("Take 1", math("oMath", HALF), " or 2", field(r" EQ \f(1,4) "), ".") == (
        "Take 1 1/2 or 2 1/4."
    )


def checkbox(state, *content):
    return control(tag("w14:checkbox", tag("w14:checked", val=state)), *content)


ROUTES = tag("listEntry", val="oral") + tag("listEntry", val="rectal")
ITEMS = tag("listItem", displayText="severe", value="3")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (field("FORMCHECKBOX", data=tag("checkBox", tag("default", val=0))), "☐"),
        (field("FORMCHECKBOX", data=tag("checkBox", tag("default", val=1))), "☒"),
        (field("FORMCHECKBOX", run("☒"), data=tag("checkBox", tag("checked"))), "☒"),
        (field("FORMCHECKBOX", data=tag("checkBox", tag("default"), tag("checked", val=0))), "☐"),
        (checkbox(0, run("☐")) + checkbox(1, run("☒")), "☐☒"),
        (checkbox(0, run("○")) + checkbox(1, symbol("Wingdings", "F0FC")) + checkbox(0), "☐☒☐"),
        (
            field(
                tag("r", tag("instrText", "MACROBUTTON Tick ")) + field(r"SYMBOL 254 \f Wingdings")
            ),
            "☑",
        ),
        (field("FORMDROPDOWN", data=tag("ddList", ROUTES)), "oral"),
        (field("FORMDROPDOWN", data=tag("ddList", tag("result", val=1), ROUTES)), "rectal"),
        (field("FORMDROPDOWN", data=tag("ddList", tag("default", val=1), ROUTES)), "rectal"),
        (control(tag("dropDownList", ITEMS), run("severe")), "severe"),
        (control(tag("comboBox", ITEMS, lastValue=3)), "severe"),
        (field("FORMTEXT", run("typed"), data=tag("textInput")), "typed"),
        (field(tag("r", tag("instrText", "IF ")) + field("REF sex", run("F")), run("She")), "She"),
    ],
)
def test_a_form_shows_its_answers(content, expected):
    assert line(content) == expected


def test_a_checkbox_that_contradicts_its_state_is_flagged():
    text, flagged = read(paragraph(checkbox(1, run("☐"))))
    assert (text, "opposite" in flagged) == ("☐\n", True)


@pytest.mark.parametrize("instruction", ["FORMCHECKBOX", "AUTONUM", r"EQ \o(a,b)"])
def test_a_field_that_stores_too_little_is_marked(instruction):
    text, flagged = read(paragraph(field(instruction, run("")), " pain"))
    assert (text, instruction in flagged) == ("\ufffd pain\n", True)


def test_a_bound_control_shows_its_data():
    def bound(path, kind, *content):
        binding = tag("dataBinding", xpath=f"/a:visit[1]/{path}", storeItemID="{ab}")
        return control(binding + kind, *content)

    files = {
        "customXml:data/item.xml": '<visit><drug>A</drug><drug now="true">B</drug></visit>',
        ":data/_rels/item.xml.rels": relationships(("1", "customXmlProps", "about.xml")),
        ":data/about.xml": '<datastoreItem itemID="{AB}"/>',
    }
    drug = bound("a:drug[2]", tag("showingPlcHdr") + tag("text"), run("Click "), run("here"))
    now = bound("a:drug[2]/@now", tag("w14:checkbox"), run("☐"))
    assert read(paragraph(now, drug), files) == ("☒B\n", "")


def test_a_control_that_a_program_filled_is_no_placeholder():
    prompt = tag("docPartPr", tag("name", val="P")) + tag("docPartBody", paragraph("Choose"))
    properties = tag("placeholder", tag("docPart", val="P")) + tag("showingPlcHdr")
    body = paragraph(control(properties, run("Choose")), control(properties, run("asthma")))
    text, flagged = read(body, glossaryDocument=tag("docPart", prompt))
    assert (text, flagged.endswith("“Choose”.")) == ("asthma\n", True)


def test_a_tick_stays_in_its_column():
    wide = tag("tcPr", tag("gridSpan", val=2)) + paragraph("rash")
    boxes = "".join(checkbox(x, tag("tc", paragraph(y))) for x, y in ((0, "☐"), (1, "☒")))
    rows = row("", "Yes", "No") + row(wide, "X") + tag("tr", tag("tc", paragraph("itch")), boxes)
    rows += row("X", "", properties=tag("trPr", tag("gridBefore", val=1)))
    assert read(tag("tbl", rows)) == ("\tYes\tNo\nrash\t\tX\nitch\t☐\t☒\n\tX\t\n", "")


@pytest.mark.parametrize(
    ("cell", "expected"), [(("", ""), "fever\t\tX\n"), (("a", "b"), "fever\ta\n\tb\tX\n")]
)
def test_a_cell_of_several_paragraphs_shifts_no_tick(cell, expected):
    assert read(tag("tbl", row("fever", "".join(map(paragraph, cell)), "X")))[0] == expected


def level(depth, kind, text, *more):
    said = tag("start", val=1), tag("numFmt", val=kind), tag("lvlText", val=text)
    return tag("lvl", *more, *said, ilvl=depth)


def lists(*levels, overrides=""):
    """Lists 1 and 2 have these levels, and list 2 may override them."""
    return tag("abstractNum", *levels, abstractNumId=7) + "".join(
        tag("num", tag("abstractNumId", val=7), x, numId=name)
        for name, x in ((1, ""), (2, overrides))
    )


def item(name, depth=0, text="x", *more):
    return paragraph(
        tag("pPr", tag("numPr", tag("ilvl", val=depth), tag("numId", val=name)), *more), text
    )


def labels(body, **parts):
    text, flagged = read(body, **parts)
    assert flagged == ""
    return [x.removesuffix("x").strip() for x in text.splitlines()]


def test_a_lists_levels_count_and_start_over():
    numbering = lists(
        level(0, "upperRoman", "%1."),
        level(1, "lowerLetter", "%1.%2)"),
        level(2, "decimal", "%1.%3", tag("lvlRestart", val=0), tag("isLgl")),
    )
    body = "".join(item(1, depth) for depth in (0, 1, 1, 2, 0, 1, 2)) + item(0) + item(2)
    expected = ["I.", "I.a)", "I.b)", "1.1", "II.", "II.a)", "2.2", "", "III."]
    assert labels(body, numbering=numbering) == expected


def test_a_list_may_begin_anew():
    anew = tag("lvlOverride", tag("startOverride", val=5), ilvl=0)
    numbering = lists(level(0, "decimal", "%1."), overrides=anew)
    assert labels(item(1) + item(1) + item(2) + item(2), numbering=numbering) == [
        "1.",
        "2.",
        "5.",
        "6.",
    ]


@pytest.mark.parametrize(
    ("kind", "start", "expected"),
    [
        ("lowerRoman", 1949, "mcmxlix"),
        ("upperLetter", 28, "BB"),
        ("decimalZero", 7, "07"),
        ("russianLower", 2, "б"),
        ("decimalEnclosedCircle", 3, "③"),
        ("lowerLetter", 2_000_000_000, "2000000000"),
        ("hebrew1", 4, "4"),
    ],
)
def test_number_formats(kind, start, expected):
    numbering = lists(level(0, kind, "%1", tag("start", val=start)))
    assert labels(item(1), numbering=numbering) == [expected]


def test_a_style_numbers_its_paragraphs():
    numbering = lists(
        level(0, "decimal", "%1"), level(1, "decimal", "%1.%2", tag("pStyle", val="H2"))
    )
    styles = style("H1", "paragraph", tag("pPr", tag("numPr", tag("numId", val=1))))
    styles += style("H2", "paragraph", tag("basedOn", val="H1"))
    body = "".join(paragraph(tag("pPr", tag("pStyle", val=x)), "x") for x in ("H1", "H2", "H1"))
    assert labels(body, numbering=numbering, styles=styles) == ["1", "1.1", "2"]


def test_a_bullet_may_be_a_checkbox():
    bullets = [("\uf0b7", SYMBOL), ("\uf0a8", font("Wingdings")), ("o", font("Courier New"))]
    numbering = lists(*(level(at, "bullet", x, tag("rPr", y)) for at, (x, y) in enumerate(bullets)))
    assert labels(item(1, 0) + item(1, 1) + item(1, 2), numbering=numbering) == ["•", "☐", "◦"]


def test_deleted_paragraphs_and_rows_leave_no_number_and_no_line():
    deleted = item(1, 0, tag("del", tag("r", tag("delText", "warfarin"))), tag("rPr", tag("del")))
    table = tag("tbl", row("INR", "4", properties=tag("trPr", tag("del"))), row("Na", "140"))
    body = item(1, 0, "aspirin") + deleted + item(1, 0, "statin") + table
    text, flagged = read(body, numbering=lists(level(0, "decimal", "%1.")))
    assert text == "1. aspirin\n2. statin\nNa\t140\n"
    assert flagged.endswith("deleted text is left out: “warfarin”, “INR 4”.")


def test_a_large_initial_belongs_to_its_word():
    initial = paragraph(tag("pPr", tag("framePr", dropCap="drop")), "A")
    assert read(initial + paragraph("febrile")) == ("Afebrile\n", "")


def test_a_text_box_is_read_once_after_its_paragraph():
    box = tag("txbxContent", paragraph("Allergy: latex"))
    forms = tag("mc:Choice", tag("drawing", box)) + tag("mc:Fallback", tag("pict", box))
    watermark = tag("pict", '<v:shape><v:textpath string="DRAFT"/></v:shape>')
    body = paragraph("No chest ", tag("r", tag("mc:AlternateContent", forms), watermark), "pain")
    assert read(body) == ("No chest pain\nAllergy: latex\nDRAFT\n", "")


def picture(height):
    about = f'<wp:extent cy="{height}"/><wp:docPr descr="Allergy"/><pic:pic/>'
    return tag("r", tag("drawing", tag("wp:inline", about)))


@pytest.mark.parametrize(
    ("content", "kept", "kind"),
    [
        (run("Alle", tag("vanish")) + run("rgy", tag("vanish")), "", "Hidden text"),
        (run("Allergy", tag("dstrike")), "Allergy", "struck-through"),
        (control(tag("showingPlcHdr"), run("Allergy")), "", "nobody filled in"),
        (field("MACROBUTTON NoMacro Allergy"), "", "nobody filled in"),
        (picture(2_000_000), "", "Pictures"),
        (picture(150_000), "\ufffd", "Pictures"),
        (tag("r", tag("object", '<o:OLEObject ProgID="Allergy"/>')), "\ufffd", "Embedded objects"),
        (tag("r", tag("object", tag("control", name="Allergy"))), "\ufffd", "controls"),
        (field("Allergy"), "\ufffd", "only Word can work out"),
    ],
)
def test_what_a_paragraph_loses_is_reported(content, kept, kind):
    text, flagged = read(paragraph("a", content, "b"))
    assert (text, kind in flagged, flagged.endswith(": “Allergy”.")) == (f"a{kept}b\n", True, True)


@pytest.mark.parametrize("kind", ["header", "footer", "footnotes", "endnotes", "comments"])
def test_what_stands_beside_the_text_is_quoted(kind):
    said = paragraph("Allergy: 50 ", run("m", SYMBOL), "g")
    content = tag(kind[:-1], said) if kind.endswith("s") else said
    text, flagged = read(paragraph("Well."), **{kind: content})
    assert (text, kind in flagged.lower()) == ("Well.\n", True)
    assert flagged.endswith("left out: “Allergy: 50 μg”.")


def test_a_page_number_is_not_flagged_but_another_number_is():
    page = paragraph("Page ", field("PAGE", run("1")), " of ", field("NUMPAGES", run("2")))
    flagged = read("", footer=page, header=paragraph("120/80"))[1]
    assert flagged == "A header is left out: “120/80”."


def embedded(extension, content):
    name = f"word/chunk.{extension}"
    body = paragraph("Before") + f'<w:altChunk r:id="{name}"/>' + paragraph("After")
    text, flagged = read(body, {f"aFChunk:{name}": content})
    assert text.startswith("Before\n")
    return text.removeprefix("Before\n").removesuffix("After\n"), flagged


MHT = """MIME-Version: 1.0
Content-Type: multipart/related; boundary="b"

--b
Content-Type: text/html; charset="iso-8859-2"
Content-Transfer-Encoding: quoted-printable

<p>B=F3l g=B3owy</p>
--b--
"""


@pytest.mark.parametrize(
    ("extension", "content"),
    [
        ("docx", docx(paragraph("Ból głowy"))),
        ("txt", "Ból głowy\r\n"),
        ("htm", "<title>Letter</title><p>Ból\n głowy</p>"),
        ("htm", "<p>Ból głowy".encode("utf-16")),
        ("htm", '<meta charset="windows-1250">Ból głowy'.encode("cp1250")),
        ("mht", MHT),
        ("rtf", r"{\rtf1\ansi\ansicpg1250{\info{\author A}}B\'f3l g\u322?owy\par}"),
        ("rtf", r"{\rtf1{\fonttbl{\f0\fcharset238 Arial;}}\f0 B\'f3l g\'b3owy}"),
    ],
    ids=["docx", "text", "html", "utf-16", "code page", "mht", "rtf", "font's code page"],
)
def test_an_embedded_body_is_read_in_its_place(extension, content):
    assert embedded(extension, content) == ("Ból głowy\n", "")


def test_an_embedded_web_page_keeps_its_meaning():
    page = """<style>.greek { font-family: "Symbol", serif }</style>
        <p>50 <span class=greek>m</span>g, <font face=Symbol>&sup3;</font>10<sup>9</sup><br>next
        <ol start=3><li><p>aspirin<li>statin<ul><li>at night</ul></ol>
        <table><tr><td><input type=checkbox> pain<td><p><input type=checkbox checked> nausea
        <tr><td colspan=2>Route <select><option>oral<option selected>rectal</select><td>daily
        </table>
        <div style="display: none">secret</div><img alt=scan>"""
    assert embedded("htm", page) == (
        "50 μg, ≥10⁹\nnext\n3. aspirin\n4. statin\n• at night\n"
        "☐ pain\t☒ nausea\nRoute rectal\t\tdaily\n",
        "Hidden text is left out: “secret”. Pictures, charts and drawings are left out: “scan”.",
    )


def test_embedded_rich_text_keeps_its_meaning():
    text = (
        r"{\rtf1\ansi\deff0{\fonttbl{\f0 Arial;}{\f1\fcharset2{\*\panose 05}Symbol;}}"
        r"{\header Allergy\par}{\*\generator x;}50 {\f1 m}g {\f1\'b3}10{\super 9}{\v secret}\par "
        r"{\listtext 1.\tab}{\field{\*\fldinst FORMCHECKBOX"
        r"{\*\formfield{\fftype1\ffres25\ffdefres1}}}"
        r"{\fldrslt}} nausea \u-10179?\u-8704?\par a\cell b\cell\row{\pict\bin2 }}}}"
    )
    assert embedded("rtf", text) == (
        "50 μg ≥10⁹\n1.\t☒ nausea 😀\na\tb\n",
        "A header is left out: “Allergy”. Hidden text is left out: “secret”. "
        "Pictures, charts and drawings are left out.",
    )


def test_an_embedded_body_of_another_kind_is_marked():
    text, flagged = embedded("xml", part("wordDocument", ""))
    assert (text, "Saving the file in Word" in flagged) == ("\ufffd\n", True)


def repeating(content, times):
    return docx('<w:altChunk r:id="a.docx"/>' * times, {"aFChunk:a.docx": content})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (repeating(repeating(docx(""), 200), 200), "unpacks to more than"),
        (docx(item(1) * 2000, numbering=lists(level(0, "bullet", "x" * 10_000))), "far too long"),
        (docx("<w:sdt>" * 2000 + "</w:sdt>" * 2000), "damaged"),
        (docx(paragraph(symbol("Symbol", "mu"))), "damaged"),
        (repeating(r"{\rtf1 cut", 1), "damaged"),
    ],
    ids=["embedded without end", "long labels", "deep", "no code", "cut rich text"],
)
def test_what_cannot_be_read_is_refused(content, cause):
    assert cause in refusal({"a.docx": content})
