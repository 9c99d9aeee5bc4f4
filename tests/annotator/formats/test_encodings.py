import pytest

from annotator.formats import limits
from annotator.formats.records import EncodingQuestion
from tests.annotator.formats.in_memory import covered, documents, findings, refusal

POLISH = "Pacjentka zgłasza ból głowy i gorączkę. Nudności występują po każdym posiłku od środy.\n"
RUSSIAN = "Пациентка жалуется на головную боль и тошноту после каждого приёма пищи.\n"
GREEK = "Η ασθενής αναφέρει πονοκέφαλο και ναυτία μετά από κάθε γεύμα από την Τετάρτη.\n"
JAPANESE = "患者は水曜日から頭痛と吐き気を訴えています。食後に症状が強くなるとのことです。\n"
GERMAN = "Die Patientin klagt über Übelkeit und Müdigkeit, die seit März täglich größer werden.\n"
ENGLISH = "The patient was seen in the clinic today and has no new complaints of any kind.\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((RUSSIAN, encoding) for encoding in ("cp1251", "koi8-r", "cp866")),
        *((JAPANESE, encoding) for encoding in ("cp932", "euc_jp", "iso2022_jp", "utf-16")),
        (POLISH, "cp1250"),
        (GREEK, "cp1253"),
        (GERMAN, "cp1252"),
    ],
    ids=lambda value: value if value.isascii() else "",
)
def test_a_sentence_in_a_code_page_is_read_as_text_and_as_a_table(text, encoding):
    files = {"a.txt": text, "b.csv": f"id;text\n1;{text}", "c.jsonl": f'{{"text": "{text[:-1]}"}}'}
    found = documents({name: content.encode(encoding) for name, content in files.items()})
    assert [document.text.strip() for document in found] == [text.strip()] * 3


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("naïve", "cp1252"),
        ("Take 50 µg daily.", "cp1252"),
        ("Ból", "cp1250"),
        ("頭痛 嘔吐", "cp932"),
        (ENGLISH * 9 + "She calls it тошнота.", "cp1251"),
        (ENGLISH * 9 + "Signed, Dr Wałęsa", "cp1250"),
    ],
    ids=["one accent", "a unit", "one word", "two words", "a Russian word", "a Polish name"],
)
def test_too_few_accents_are_a_question_that_an_encoding_answers(text, encoding):
    files = {"a.txt": text.encode(encoding)}
    [question] = findings(files)
    assert isinstance(question, EncodingQuestion)
    assert "--encoding" in str(question)
    assert documents(files, encoding=encoding)[0].text == text


@pytest.mark.parametrize(
    ("line", "encoding"),
    [
        ("The patient’s mother says “no fever” – we shall see.", "mac-roman"),
        ("It was 38°C at night, and 37°C at noon.", "cp850"),
        ("She says “it’s 50 μg” – or so.", "cp1253"),
        ("She takes 50 µg daily.", "cp850"),
        ("Dr Dvořák says “it’s fine” – or so.", "cp1250"),
        ("She wrote: ból głowy.", "cp1250"),
        ("She says it is ağrı.", "cp1254"),
    ],
)
def test_english_with_a_few_foreign_signs_is_never_garbled(line, encoding):
    text = ENGLISH * 30 + line
    [found] = findings({"a.txt": text.encode(encoding)})
    assert isinstance(found, EncodingQuestion) or found.text == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_named_encoding_leaves_unicode_alone(encoding):
    [document] = documents({"a.txt": POLISH.encode(encoding)}, encoding="cp1251")
    assert document.text.removeprefix("\ufeff") == POLISH


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
@pytest.mark.parametrize("encoding", [None, "cp1252"])
@pytest.mark.parametrize("text", [GERMAN, JAPANESE], ids=["German", "Japanese"])
def test_utf8_with_a_stray_byte_is_refused_with_its_line(name, encoding, text):
    content = f"text\n{text}".encode() + b"It\x92s worse\n"
    assert refusal({name: content}, encoding=encoding).startswith(
        f"{name}, line 3: It is not UTF-8"
    )


def test_a_word_of_utf8_in_a_code_page_is_not_garbled_unasked():
    assert "--encoding" in refusal({"a.txt": GERMAN.encode("cp1252") + "Ödem".encode()})


def test_a_named_encoding_that_does_not_fit_is_refused_with_its_line():
    content = f"one\n{JAPANESE}".encode("cp932")
    assert refusal({"a.txt": content}, encoding="cp1252").startswith("a.txt, line 2: It is not Win")


def test_a_long_tables_first_accent_may_be_in_its_last_row():
    filler = f"1;{'x' * 100_000}\n" * (limits.MB // 100_000 + 1)
    found = documents({"a.csv": f"id;text\n{filler}2;{RUSSIAN}".encode("cp1251")})
    assert found[-1].text == RUSSIAN.strip()


def test_a_character_may_straddle_two_chunks():
    start = "id;text\n" + f"1;{'x' * 100_000}\n" * (limits.MB // 100_000) + "2;"
    text = "y" * (limits.MB - len(start) - 1) + "é"
    assert documents({"a.csv": start + text})[-1].text == text


def test_an_ann_is_read_in_the_code_page_of_its_text():
    files = {"a.txt": POLISH, "a.ann": "T1\tSign 22 27\tgłowy\n"}
    [document] = documents({name: content.encode("cp1250") for name, content in files.items()})
    assert (covered(document), document.remarks) == ([("Sign", "głowy")], [])


@pytest.mark.parametrize("text", ["a\x0bb\x1cc\x1a", "\x1b[1mbold\x1b[0m", "GIF89a é", "a+AGE-b"])
def test_odd_utf8_is_still_utf8(text):
    for encoding in (None, "cp1250"):
        assert documents({"a.txt": text}, encoding=encoding)[0].text == text
