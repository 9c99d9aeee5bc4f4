import pytest

from annotator.errors import UserError
from annotator.jobs.models import Job
from tests.annotator.formats.test_encodings import ENGLISH, RUSSIAN
from tests.annotator.transfer.test_uploads import report_of, send
from tests.support import files

NOTES = {f"{n}/note.txt": f"Ból {n}".encode("cp1250") for n in range(60)}
MIXED = {
    "dos": ("Levothyroxine 50 µg daily.", "cp850"),
    "el": ("The patient’s on 50 μg daily.", "cp1253"),
    "en": ("She is naïve to it.", "cp1252"),
    "pl": ("The patient’s seen by Dr Kędzierski.", "cp1250"),
    "ru": ("The patient’s hepatitis В, at 38 °С.", "cp1251"),
}
MIXED_TEXTS = {name: ENGLISH + text for name, (text, _) in MIXED.items()}
MIXED_FILES = {f"{name}.txt": MIXED_TEXTS[name].encode(page) for name, (_, page) in MIXED.items()}


def texts(bench):
    return dict(bench.project.documents.values_list("name", "text"))


def test_the_command_shows_the_words_and_names_its_option(bench):
    said = bench.load({"a.txt": "Żółć".encode("cp1250"), "b.txt": "plain"})
    assert (said.status, texts(bench)) == (1, {"b": "plain"})
    assert ["--encoding", "cp1250", "Żółć"] in [line.split() for line in said.text.splitlines()]
    assert bench.load({"a.txt": "Żółć".encode("cp1250")}, "--encoding", "Windows-1250").status == 0
    assert bench.export("--all")["a.txt"] == "Żółć"


def test_many_doubtful_files_are_one_question_whose_answer_spares_the_sure(bench):
    upload, _ = send(bench, NOTES | {"ru.txt": RUSSIAN.encode("cp1251")})
    [question] = report_of(bench, upload, preview=True)["summary"]["encoding_questions"]
    assert question["count"] == 60
    [right] = [x["encoding"] for x in question["candidates"] if x["words"] == ["Ból"]]
    report_of(bench, upload, encodings={question["group"]: right})
    assert (texts(bench)["59/note"], texts(bench)["ru"]) == ("Ból 59", RUSSIAN)


def questions_of(bench, upload, **options):
    return report_of(bench, upload, preview=True, **options)["summary"]["encoding_questions"]


def test_a_few_doubtful_files_are_answered_one_by_one(bench):
    upload, _ = send(bench, MIXED_FILES)
    answers = {x["group"]: MIXED[x["files"][0][:-4]][1] for x in questions_of(bench, upload)}
    report_of(bench, upload, encodings=answers)
    assert texts(bench) == MIXED_TEXTS


def test_one_of_many_files_may_have_an_answer_of_its_own(bench):
    upload, _ = send(bench, NOTES | {"0.txt": MIXED_FILES["pl.txt"]})
    [question] = questions_of(bench, upload)
    [own] = [x["group"] for x in question["by_file"] if x["files"] == ["0.txt"]]
    report_of(bench, upload, encodings={question["group"]: "cp1252", own: "cp1250"})
    assert texts(bench)["0"] == MIXED_TEXTS["pl"]
    assert "Kędz" not in str(list(Job.objects.values().order_by("-id")[:1]))


def test_the_command_offers_each_of_a_few_files_its_own_option(bench):
    offered = [x.split() for x in bench.load(MIXED_FILES).text.splitlines() if x.startswith("  --")]
    right = [x[:3] for x in offered if x[2] == MIXED[x[1].rpartition("/")[2][:-4]][1]]
    assert len(right) == len(MIXED)
    assert bench.load(MIXED_FILES, *(word for option in right for word in option)).status == 0
    assert texts(bench) == MIXED_TEXTS


@pytest.mark.parametrize(
    ("text", "encoding", "words"),
    [
        ("naïve", "cp1252", ["naïve"]),
        ("Mr Müller", "cp1252", ["Müller"]),
        ("Levothyroxine 50 µg. Fever of 38°C.", "cp1252", ["µg.", "38°C."]),
        ("Levothyroxine 50 µg. Fever of 38°C.", "cp850", ["µg.", "38°C."]),
        ("Take ½ tablet daily", "cp1252", ["Take ½ tablet"]),
        ("Ból głowy", "cp1250", ["Ból", "głowy"]),
        ("頭痛 嘔吐", "cp932", ["頭痛", "嘔吐"]),
    ],
)
def test_the_first_reading_is_the_everyday_one_by_its_commonest_name(bench, text, encoding, words):
    [question] = questions_of(bench, send(bench, {"a.txt": text.encode(encoding)})[0])
    assert question["candidates"][0] == {"encoding": encoding, "words": words}


def test_the_api_takes_an_encoding_for_all_files(bench):
    report = report_of(bench, send(bench, {"a.txt": "Żak".encode("cp1250")})[0], encoding="cp1250")
    assert (texts(bench), report["results"][0]["message"]) == (
        {"a": "Żak"},
        "Read as Windows-1250.",
    )


def test_no_job_keeps_the_words_of_a_file_that_was_not_loaded(bench):
    contents = {"a.txt": "Mr Müller".encode("cp1252")}
    bench.load(contents)
    upload, _ = send(bench, contents)
    assert "ller" in str(report_of(bench, upload, preview=True))
    report = report_of(bench, upload)
    assert "ller" not in str([report, *Job.objects.values()])


@pytest.mark.parametrize("name", ["klingon", "base64", "unicode_escape", "undefined"])
def test_what_is_no_encoding_is_refused(bench, name):
    upload, _ = send(bench, {"a.txt": "x"})
    assert "is no encoding" in bench.post(f"{upload}/load/", {"encoding": name}).json()["detail"]


def test_ids_and_score_take_the_encoding(bench, tmp_path):
    pair = {"Żak.txt": "Ból".encode("cp1250"), "Żak.ann": "T1\tSign 0 3\tBól\n".encode("cp1250")}
    gold = files.write(tmp_path / "gold", pair)
    ids = files.write(tmp_path, {"ids": "Żak\n".encode("cp1250")}) / "ids"
    with pytest.raises(UserError, match="--encoding"):
        bench.run("score", gold, gold)
    chosen = ("--ids", ids, "--encoding", "cp1250")
    assert '"f1": 1' in bench.run("score", gold, gold, "--json", *chosen).text
    bench.run("load", "P", gold, *chosen)
    assert texts(bench) == {"Żak": "Ból"}


def test_a_terminology_takes_the_encoding(bench, tmp_path):
    table = files.write(tmp_path, {"t.csv": "code,term\n1,Żyła\n".encode("cp1250")}) / "t.csv"
    with pytest.raises(UserError, match=r"--encoding.*Windows-1250 reads “1,Żyła”"):
        bench.run("terminology", "load", "T", table)
    bench.run("terminology", "load", "T", table, "--encoding", "cp1250")
    assert "Żyła" in bench.run("terminology", "search", "T", "1").text


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_a_text_that_was_stored_garbled_is_pointed_out_and_not_doubled(bench, name):
    contents = {name: f"text\n{RUSSIAN}".encode("cp1251")}
    bench.load(contents, "--encoding", "cp1252")
    assert "misread as Windows-1252. Delete it" in bench.load(contents).text
    assert len(texts(bench)) == 1
