import io
import re

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from rest_framework.test import APIClient

from annotator.accounts.models import User
from annotator.corpus.models import Upload
from annotator.errors import UserError
from annotator.jobs.runner import run_job
from annotator.terminology.models import Terminology, terminologies_folder
from tests.support import terminologies as made
from tests.support.files import zipped
from tests.support.terminologies import (
    CONCEPTS,
    DESCRIPTIONS,
    FINDING,
    HEART_ATTACK,
    MYALGIA,
    OLD,
    workbook,
)


@pytest.mark.parametrize("is_zipped", [False, True])
def test_snomed_has_its_terms_tags_hierarchy_and_replacements(shelf, is_zipped):
    said = shelf.load({"release.zip": zipped(made.rf2())} if is_zipped else made.rf2())
    assert "T (SNOMED CT, release 2026-01-31): 4 active concepts" in said
    concept = shelf.concept(HEART_ATTACK)
    assert (concept["term"], concept["tag"]) == ("Ischemic heart injury", "disorder")
    assert concept["synonyms"] == ["Heart attack", "Ischaemic heart injury"]
    assert shelf.concept(FINDING)["children"] == [HEART_ATTACK, MYALGIA]
    assert [shelf.concept(MYALGIA)[x] for x in ("parents", "tag")] == [[FINDING], "finding"]
    assert [shelf.concept(OLD)[x] for x in ("active", "replacements")] == [False, [MYALGIA]]


@pytest.mark.parametrize("language", ["en-GB", made.GB])
def test_snomed_prefers_the_dialect_that_is_asked_for(shelf, language):
    shelf.load(made.rf2(), "--language", language)
    assert shelf.terms("heart") == ["Ischaemic heart injury"]


def test_an_extension_overrules_and_translates_its_edition(shelf):
    rows = [(7_000_012, 0, HEART_ATTACK, "en", made.SYNONYM, "Heart attack", "1")]
    rows += [(8_000_000, 1, MYALGIA, "es", made.SYNONYM, "Mialgia", "1")]
    extension = {"x/d.txt": made.rf2_file(made.DESCRIPTION_COLUMNS, rows, "20260430")}
    assert "2026-04-30" in shelf.load(made.rf2() | extension, "--language", "es")
    assert (shelf.terms("attack"), shelf.terms("muscle pain")) == ([], ["Mialgia"])


def test_meddra_offers_current_llts_with_their_primary_path(shelf):
    assert "release 29.0" in shelf.load(made.meddra())
    [found] = shelf.search("head")
    assert (found["code"], found["tag"]) == ("19000002", "Nerves › Brains › Heads › Céphalée")
    assert shelf.terms("head", "--inactive", "--branch", "23") == ["Head NOS", "Sore head"]
    assert shelf.concept("19000003")["replacements"] == ["19000001"]


def test_umls_is_filtered_by_language_source_and_suppression(shelf):
    shelf.load(made.mrconso())
    assert (shelf.terms("head"), shelf.concept("C0000001")["synonyms"]) == (
        ["Headache"],
        ["Head hurts"],
    )
    shelf.load(made.mrconso(), "--sources", "one")
    assert shelf.terms("head") == ["Head hurts"]
    shelf.load(made.mrconso(), "--language", "de")
    assert (shelf.terms("head"), shelf.terms("kopf")) == ([], ["Kopfschmerz"])


def test_obo_has_its_escapes_comments_and_merged_ids(shelf):
    assert "release 2026-01-02): 2 active concepts" in shelf.load({"x.obo": made.OBO})
    concept = shelf.concept("X:1")
    assert (concept["term"], concept["synonyms"]) == ("ache! badly", ['a "hurt" ! really'])
    assert concept["children"] == ["X:2"]
    assert [shelf.concept(x)["replacements"] for x in ("X:9", "X:3")] == [["X:1"], ["X:2"]]


@pytest.mark.parametrize(
    "contents",
    [
        {"t.csv": f"code,term,synonyms,parent\n007,Ache,,\n{HEART_ATTACK},Fog,mist|haze,007\n"},
        {
            "t.csv": f"Ours\r\n\r\nTerm;Code;Parent\r\nAche;007;\r\nFog;{HEART_ATTACK};007"
            f"\r\nmist;{HEART_ATTACK};\r\nhaze;{HEART_ATTACK};"
        },
        {
            "t.xlsx": workbook(
                ["ID", "Name", "Synonym 1", "Synonym 2", "Parent"],
                ["007", "Ache"],
                [HEART_ATTACK, "Fog", "mist", "haze", "007"],
            )
        },
    ],
    ids=["listed", "a row a term", "workbook"],
)
def test_a_table_keeps_its_codes_as_they_are_spelled(shelf, contents):
    shelf.load(contents)
    concept = shelf.concept(HEART_ATTACK)
    assert (concept["term"], sorted(concept["synonyms"]), concept["parents"]) == (
        "Fog",
        ["haze", "mist"],
        ["007"],
    )


def cut(files, name, characters):
    return files | {name: files[name][:-characters]}


def without_last_line(files, name):
    return files | {name: files[name][:0].join(files[name].splitlines(keepends=True)[:-1])}


REFUSED = [
    (cut(made.rf2(), DESCRIPTIONS, 30), "Description_Snapshot.*, line 12: It has 7 fields, not 9"),
    (cut(made.rf2(), made.RELATIONSHIPS, 2), "line 5: The file ends in the middle"),
    (without_last_line(made.rf2(), DESCRIPTIONS), "Concept 400000 has no description"),
    (without_last_line(made.rf2(), CONCEPTS), "line 12: There is no concept 400000"),
    ({k: v for k, v in made.rf2().items() if "Full" in k}, "Give the Snapshot"),
    ({CONCEPTS: made.rf2()[CONCEPTS]}, "no file of descriptions"),
    ({"release.zip": zipped(made.rf2())[:-50]}, "release.zip: It is damaged"),
    (cut(made.meddra(), "MedAscii/llt.asc", 5), "llt.asc, line 3: It has 9 fields, not 11"),
    ({"llt.asc": made.meddra()["MedAscii/llt.asc"]}, "also needs pt.asc and mdhier.asc"),
    (cut(made.mrconso(), "META/MRCONSO.RRF", 9), "RRF, line 5: It has 14 fields"),
    ({"x.obo": made.OBO.partition("really")[0]}, "line 8: Its synonym is not in quotation"),
    ({"x.obo": made.OBO.partition("name: headache")[0]}, "line 13: This .Term. lacks"),
    ({"t.csv": "code,term\n1,a\n9.99E+17,b\n"}, "line 3: A spreadsheet has rounded"),
    ({"t.xlsx": workbook(["code", "term"], [int(HEART_ATTACK), "a"])}, "line 2: .* rounded"),
    ({"t.csv": "code,term\n1,a\n2,b\n3,pain, severe\n"}, "line 4: It has more cells"),
    (made.rf2() | {made.RELATIONSHIPS: "id\teff"}, "Relationship.*, line 1: It is no RF2 header"),
    ({"x.obo": made.OBO.partition("ue\nreplaced")[0]}, "neither true nor false"),
    ({"t.csv": "code,term,parent\n1,a,\n2,Nau"}, "line 3: The file ends in the middle"),
    ({"t.csv": "code,term,active\n1,a,no\n1,b,yes\n"}, "line 3: 1 is active in one row"),
    ({"t.csv": "1,a\n2,b\n"}, "Add a header"),
    ({"t.csv": "code,term\n"}, "no active concept"),
    ({"notes.txt": "rash"}, "notes.txt: No terminology was found"),
]


def test_a_wrong_or_cut_off_file_is_refused_and_the_release_in_use_stays(shelf):
    shelf.load(made.meddra())
    before = set(terminologies_folder().iterdir())
    for contents, cause in REFUSED:
        with pytest.raises(UserError) as refusal:
            shelf.load(contents)
        assert re.search(cause, str(refusal.value)), (cause, refusal.value)
    with pytest.raises(UserError, match="no language “fr”"):
        shelf.load(made.rf2(), "--language", "fr")
    assert (shelf.terms("sore"), set(terminologies_folder().iterdir())) == (["Sore head"], before)


def test_a_new_release_replaces_the_old_ones_file(shelf):
    shelf.load(made.meddra())
    old = terminologies_folder() / Terminology.objects.get().file_name
    shelf.load({"x.obo": made.OBO})
    assert (old.exists(), shelf.terms("sore"), shelf.terms("heada")) == (False, [], ["headache"])


def test_only_an_administrator_uploads_and_removes(api):
    def upload(client):
        body = {"name": "My terms", "files": [SimpleUploadedFile("x.obo", made.OBO.encode())]}
        return client.post("/api/v1/terminologies/files/", body, format="multipart")

    colleague = APIClient()
    colleague.force_login(User.objects.create_user("colleague"))
    assert upload(colleague).status_code == 403
    assert run_job(upload(api).json()["id"]).state == "succeeded"
    [listed] = colleague.get("/api/v1/terminologies/").json()["results"]
    assert (listed["name"], Upload.objects.count()) == ("My_terms", 0)
    url = f"/api/v1/terminologies/{listed['id']}/"
    assert colleague.get(f"{url}search/", {"query": "heada"}).json()[0]["code"] == "X:2"
    assert [client.delete(url).status_code for client in (colleague, api, api)] == [403, 204, 404]


def test_a_much_smaller_release_is_taken_only_when_it_is_meant(shelf):
    def table(rows):
        return {"t.csv": "code,term\n" + "".join(f"{n},term {n}\n" for n in range(rows))}

    shelf.load(table(200))
    assert "190 active" in shelf.load(table(190))
    with pytest.raises(UserError, match="have 90 active concepts, and T has 190"):
        shelf.load(table(90))
    assert "90 active" in shelf.load(table(90), "--smaller")


def test_a_term_is_one_clean_line(shelf):
    shelf.load({"t.csv": 'code,term\n1,"Pain\xa0in\r\nthe\x01hip"\n'})
    assert shelf.terms("1 |Pain|") == ["Pain in the hip"]


def test_a_workbook_gives_codes_as_it_shows_them(shelf):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["code", "term"])
    for code, shown in ((250, "0.00"), (3.1, "000.0"), (250.1, "General")):
        book.active.append([code, "ache"])
        book.active.cell(book.active.max_row, 1).number_format = shown
    book.save(content)
    shelf.load({"t.xlsx": content.getvalue()})
    assert {concept["code"] for concept in shelf.search("ache")} == {"250.00", "003.1", "250.1"}


def test_an_ontology_loads_without_what_is_unusable_and_says_so(shelf):
    long = "http://terms.example.org/ontology/anatomy/imported/Lining_Of_The_Knee_Joint"
    stanzas = [
        "id: X:1\nname: top\ndef: unquoted",
        "id: Y:1\nis_a: X:1",
        f"id: {long}\nname: lining\nis_a: Y:1",
        f"id: X:2\nname: knee\nis_a: {long}\nis_a: Y:2\nis_a: Z:1",
        f"id: X:3\nname: old knee\nis_obsolete: true\nconsider: {long}\nconsider: X:2",
        "id: Z:1",
        "id: Z:1\nname: named later",
        "id: Y:2",
    ]
    said = shelf.load({"x.obo": "".join(f"[Term]\n{stanza}\n" for stanza in stanzas)})
    assert "3 active concepts" in said
    assert re.search(r"terms with no name: Y:1 \(.*x.obo, line 5\), Y:2 \(.*line 29\)\.", said)
    assert [said.count(x) for x in ("Passed over", long)] == [4, 2]
    assert shelf.terms("knee", "--branch", "X:1") == ["knee"]
    assert shelf.concept("X:3")["replacements"] == ["X:2"]


def test_on_a_terminal_the_command_asks_before_it_replaces(shelf, monkeypatch):
    answers = ["n", "y"]
    monkeypatch.setattr("builtins.input", lambda _: answers.pop(0))
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    shelf.load(made.meddra())
    with pytest.raises(UserError, match="Nothing was loaded"):
        shelf.load({"x.obo": made.OBO})
    assert Terminology.objects.get().kind == "MedDRA"
    assert "(OBO" in shelf.load({"x.obo": made.OBO})
    assert "(MedDRA" in shelf.load(made.meddra(), "--replace")
