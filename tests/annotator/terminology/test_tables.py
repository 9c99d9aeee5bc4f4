"""A table's columns, and the preview that shows them."""

import json
from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.corpus.models import Upload
from annotator.errors import UserError
from annotator.jobs.runner import run_job
from annotator.terminology.models import Terminology
from annotator.terminology.preview import preview_files
from tests.support import files
from tests.support.terminologies import workbook

NUMBERED = "ID,Local Code,Description\n1,HA01,Headache\n2,NA02,Nausea\n"
GERMAN = "Unsere Liste\n\nSchlüssel;Text;Erklärung\nHA01;Kopfweh;Es pocht.\n"


@pytest.fixture
def preview(tmp_path):
    def preview(content, **columns):
        name = "t.csv" if isinstance(content, str) else "t.xlsx"
        return preview_files([files.write(tmp_path / "t", {name: content})], {"columns": columns})

    return preview


@pytest.mark.parametrize(
    ("content", "codes"),
    [
        (NUMBERED, ["HA01", "NA02"]),
        (NUMBERED.replace("\n1,", "\n1.0,").replace("\n2,", "\n  \n2.0,"), ["HA01", "NA02"]),
        ("ID,Term,SNOMED code\nL1,Headache,25064002\n", ["L1"]),
        ("ICD-10 code,Long description,Parent code\nR51,Headache,R50\n", ["R51"]),
        ("code,term\nDEC-01,a\n01.02.03,b\n10-12,c\n", ["DEC-01", "01.02.03", "10-12"]),
    ],
)
def test_the_column_of_codes_is_found(preview, content, codes):
    assert [concept.code for concept in preview(content).first] == codes


@pytest.mark.parametrize(
    "content",
    [
        NUMBERED.replace("2,NA", "17,NA"),
        "ID,Local Code,Description,Parent\n1,HA01,Headache,\n2,NA02,Nausea,1\n",
    ],
)
def test_a_doubt_about_the_codes_is_a_question(preview, content):
    assert "which column holds the codes: “ID” or “Local Code”" in preview(content).fault
    assert preview(content, code="local code").first[0].code == "HA01"


def test_codes_that_look_like_row_numbers_are_remarked_on(preview):
    assert "like the rows' numbers" in preview("ID,Key,Name\n1,a,Ache\n2,b,Fog\n").notes[0]


@pytest.mark.parametrize(
    "code", ["2-Mar", "Mar-01", "02. Mrz", "3/2/24", "02.03.2024", "2024-03-02", date(2024, 3, 2)]
)
def test_a_code_that_has_become_a_date_is_refused(preview, code):
    is_text = isinstance(code, str)
    content = f"code,term\n{code},a\n" if is_text else workbook(["code", "term"], [code, "a"])
    assert "line 2: A spreadsheet has made a code into the date" in preview(content).fault


def test_the_command_previews_and_takes_columns(shelf):
    with pytest.raises(UserError, match=r"no column “Kode”\. It has “Schlüssel”, “Text”"):
        shelf.load({"t.csv": GERMAN}, "--column", "code=Kode")
    chosen = "--column", "code=Schlüssel", "--column", "term=Text"
    said = shelf.load({"t.csv": GERMAN}, *chosen, "--preview")
    assert all(x in said for x in ("HA01  Kopfweh", "not read: Erklärung", "1 active concept"))
    assert not Terminology.objects.exists()
    shelf.load({"t.csv": GERMAN}, *chosen, "--column", "definition=Erklärung")
    assert shelf.concept("HA01")["definition"] == "Es pocht."


def test_the_api_previews_and_takes_columns(api):
    def post(route, **body):
        body["files"] = [SimpleUploadedFile("t.csv", GERMAN.encode())]
        return api.post(f"/api/v1/terminologies/{route}/", body, format="multipart")

    asking = post("preview").json()
    assert (asking["headings"], asking["first"]) == (["Schlüssel", "Text", "Erklärung"], [])
    columns = json.dumps({"code": "Schlüssel", "term": "Text"})
    shown = post("preview", columns=columns).json()
    assert (shown["fault"], shown["concepts"], shown["first"][0]["term"]) == ("", 1, "Kopfweh")
    assert (post("preview", columns='{"colour": "Text"}').status_code, Upload.objects.count()) == (
        400,
        0,
    )
    run_job(post("files", name="T", columns=columns, release="Spring").json()["id"])
    [listed] = api.get("/api/v1/terminologies/").json()["results"]
    assert (listed["release"], listed["concepts"]) == ("Spring", 1)
    assert post("files", name="t", replace=False).status_code == 409
    assert post("files", name="t").status_code == 202


def test_a_preview_stops_when_its_time_is_up(tmp_path):
    folder = files.write(tmp_path / "t", {"t.csv": NUMBERED})
    preview = preview_files([folder], {}, seconds=-1)
    assert (preview.concepts, preview.fault, preview.columns["code"]) == (None, "", ["Local Code"])
