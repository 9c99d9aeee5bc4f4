import re
import uuid
from types import SimpleNamespace

import pytest

from annotator.coding.models import Binding
from annotator.errors import UserError
from annotator.jobs.models import Job
from annotator.learning.models import ModelVersion
from annotator.learning.services import catch_up
from annotator.terminology import indexes
from ml import Mention, Opinion, Suggestion
from ml.terms.embedder import Embedder
from tests.support.project import add, detail


def terms(bench, binding, phrase):
    return [concept["term"] for concept in bench.get(f"{binding}/candidates/", phrase=phrase)]


def suggested(bench, name):
    document = bench.document(name)
    return [
        (document["text"][slice(*x["fragments"][0])], [code["name"] for code in x["codes"]])
        for x in document["suggestions"]
    ]


def test_candidates_are_the_projects_decisions_and_then_like_terms_within_the_branch(
    bench, bind, monkeypatch, settings
):
    settings.SUTURE_EMBEDDER = "none"
    binding = bind(branch="1")
    assert terms(bench, binding, "Muscle  fatigue") == ["Muscle fatigue", "Myalgia"]
    assert terms(bench, binding, "really bad musle pain")[0] == "Myalgia"
    assert terms(bench, binding, "spots everywhere") == []
    bench.load({"a.txt": "muscle fatigue, spots"})
    coding = [add("T1", "ADR", (0, 14)), detail("code", "T1", "T:11", "Myalgia")]
    bench.edit("a", *coding, add("T2", "ADR", (16, 21)), detail("code", "T2", "T:13", "Rash"))
    assert terms(bench, binding, "Muscle fatigue")[:2] == ["Myalgia", "Muscle fatigue"]
    assert terms(bench, binding, "spots everywhere")[0] == "Rash"
    assert terms(bench, binding, "zorbly") == []
    monkeypatch.setattr("annotator.coding.precedents.NEWEST_DECISIONS", 1)
    assert terms(bench, binding, "Muscle fatigue")[0] == "Myalgia"
    with pytest.raises(AssertionError, match="no concept 7"):
        bind(branch="7")


def test_a_terminology_suggests_mentions_before_there_is_a_model(bench, bind):
    bench.load({"a.txt": "It was a Sore Head, muscle pain. Muscle. Pain; WAS"}, "--split", "train")
    bind(finds_mentions=False)
    assert suggested(bench, "a") == []
    bind(branch="1")
    assert suggested(bench, "a") == [
        ("Sore Head", ["T:999000011000000103"]),
        ("muscle pain", ["T:11"]),
        ("WAS", ["T:14"]),
    ]


def test_terms_are_not_suggested_inside_annotations(bench, bind):
    files = {"a.txt": "bad muscle pain; sore head", "a.ann": "T1\tADR 0 15\tbad muscle pain\n"}
    bench.load(files, "--split", "train")
    bind(finds_mentions=True, branch="1")
    assert [words for words, _ in suggested(bench, "a")] == ["sore head"]


@pytest.fixture
def with_model(bench, monkeypatch):
    """Gives the project a model that suggests these words wherever they stand."""

    def with_model(*phrases):
        def predict(texts):
            spans = ([x.span() for x in re.finditer("|".join(phrases), text)] for text in texts)
            return [[Suggestion(Mention("ADR", (x,)), 0.9) for x in some] for some in spans]

        model = SimpleNamespace(
            heads=None,
            predict=predict,
            weigh=lambda texts: [Opinion(x, {}) for x in predict(texts)],
        )
        for module in ("predictor", "terms"):
            monkeypatch.setattr(
                f"annotator.learning.suggestions.{module}.model_of", lambda _: model
            )
        empty = {"settings": {}, "report": {}, "snapshot": {}}
        ModelVersion.objects.create(project=bench.project, number=1, is_current=True, **empty)
        bench.run("preannotate", "P")

    return with_model


def test_a_models_suggestions_come_with_likely_codes(bench, bind, load_terms, with_model, settings):
    settings.SUTURE_EMBEDDER = "none"
    bind()
    ann = "T1\tADR 0 11\titchy spots\nN1\tReference T1 T:13\tRash\n"
    bench.load({"done.txt": "itchy spots", "done.ann": ann}, "--accepted", "--split", "holdout")
    bench.load({"a.txt": "itchy spot, 9"}, "--split", "train")
    with_model("itchy spot", "9")
    assert suggested(bench, "a") == [("itchy spot", ["T:13"]), ("9", [])]
    assert bench.export("--all")["a.ann"] == ""
    load_terms("code,term,active\n1,Finding,yes\n13,Rash,no\n")
    assert suggested(bench, "a")[0] == ("itchy spot", [])


@pytest.mark.parametrize(("marked", "wanted"), [(True, ["rash", "itch"]), (False, ["itch"])])
def test_terms_go_on_beside_a_model_if_the_holdout_shows_that_they_help(
    bench, bind, with_model, marked, wanted
):
    bind(branch="1")
    ann = "T1\tADR 0 4\titch\n" + "T2\tADR 6 14\theadache\n" * marked
    bench.load({"h.txt": "itch, headache", "h.ann": ann}, "--accepted", "--split", "holdout")
    bench.load({"a.txt": "rash, itch"}, "--split", "train")
    with_model("itch")
    assert [words for words, _ in suggested(bench, "a")] == wanted


def test_a_terminology_is_enough_to_export_mentions_with_codes(bench, load_terms):
    bench.load({"a.txt": "Muscle pain and fatigue. Sore heads (SH) are no rash; SH"})
    bench.run("terminology", "bind", "P", "Side effect", "T", "--branch", "1")
    assert "Terms of T are suggested in 1 document" in bench.run("preannotate", "P").text
    assert Binding.objects.get().index.ranker(hurried=True).meaning
    lines = [x.split("\t") for x in bench.export("--suggestions")["a.ann"].splitlines()]
    assert [x[1].split(maxsplit=1)[1] for x in lines if x[0][0] == "T"][:2] == ["0 11", "0 6;16 23"]
    terms = ["Myalgia", "Muscle fatigue", "Headache", "Headache", "Rash", "Headache"]
    assert [x[2] for x in lines if x[0][0] == "N"] == terms


def test_terms_nest_until_accepted_work_says_otherwise(bench, bind, load_terms):
    sites = ["hip", "knee", "neck", "ear", "eye", "jaw", "toe", "rib", "arm"]
    load_terms("code,term\n0,Pain\n" + "".join(f"{x},{x} pain\n" for x in sites))
    bind()
    bench.load({"a.txt": "arm pain"}, "--split", "train")
    assert [words for words, _ in suggested(bench, "a")] == ["arm pain", "pain"]
    files = {f"{x}.txt": f"{x} pain" for x in sites[:-1]}
    files |= {f"{x}.ann": f"T1\tADR 0 {len(x) + 5}\t{x} pain\n" for x in sites[:-1]}
    bench.load(files, "--accepted", "--split", "train")
    assert [words for words, _ in suggested(bench, "a")] == ["arm pain"]


def test_a_drawn_phrase_gets_both_of_the_codes_that_it_has_been_given(bench, bind, settings):
    settings.SUTURE_EMBEDDER = "none"
    bind(finds_mentions=False)
    bench.load({"a.txt": "sore and tired", "b.txt": "Sore and tired, rashes"})
    both = [detail("code", "T1", "T:11", "Myalgia"), detail("code", "T1", "T:12", "Muscle fatigue")]
    bench.edit("a", add("T1", "ADR", (0, 14)), *both)
    drawn = [{"label": "ADR", "fragments": [x]} for x in ([0, 14], [16, 22])]
    path = f"documents/{bench.document('b')['id']}/suggested-details/"
    details = bench.post(path, {"mentions": drawn}).json()["suggested_details"]
    codes = [x for x in details if x["kind"] == "code"]
    assert [x["name"] for x in codes] == ["T:11", "T:12", "T:13"]
    assert all(0.8 < x["confidence"] < 1 for x in codes)


def test_a_slip_is_mended_where_that_makes_a_term(bench, bind):
    binding = bind(branch="1")
    bench.load({"a.txt": "hedache", "a.ann": "T1\tADR 0 7\thedache\n"})
    [proposal] = bench.get(f"{binding}/proposals/")
    assert (proposal["codes"][0]["term"], proposal["confidence"] < 0.8) == ("Headache", True)


def test_a_search_goes_on_by_meaning_once_the_terms_are_embedded(bench, api, bind):
    def found(**page):
        asked = {"query": "bad muscle pain", "branch": "1", **page}
        path = f"/api/v1/terminologies/{Binding.objects.get().terminology_id}/search/"
        return [x["term"] for x in api.get(path, asked).json()]

    bind(branch="1")
    assert found() == []
    bench.run("preannotate", "P")
    assert found()[0] == "Myalgia"
    assert found(offset=1) == found()[1:]


def test_the_picker_reads_an_abbreviation_as_the_document_defines_it(bench, bind):
    binding = bind(branch="1")
    bench.load({"a.txt": "Muscle fatigue (MF) came on. MF"})
    found = bench.get(f"{binding}/candidates/", phrase="MF", document=bench.document("a")["id"])
    assert found[0]["term"] == "Muscle fatigue"


def test_a_decision_on_an_abbreviation_gives_way_to_a_documents_definition(bench, bind):
    bind(branch="1")
    bench.load({"a.txt": "MF", "b.txt": "Muscle fatigue (MF)"})
    bench.edit("a", add("T1", "ADR", (0, 2)), detail("code", "T1", "T:13", "Rash"))
    assert suggested(bench, "b") == [("Muscle fatigue", ["T:12"]), ("MF", ["T:12"])]


def test_the_commands_name_a_branch_that_is_gone(bench, bind, load_terms):
    bench.load({"a.txt": "a rash"})
    bind(branch="1")
    load_terms("code,term\n13,Rash\n")
    for command in (["preannotate", "P"], ["export", "P", bench.fresh("out"), "--suggestions"]):
        with pytest.raises(UserError, match="ADR: This terminology has no concept 1"):
            bench.run(*command)


def test_proposals_are_taken_together_and_undone_together(bench, bind, settings):
    settings.SUTURE_EMBEDDER = "none"
    binding = bind(branch="1")
    ann = "T1\tADR 0 6\trashes\nT2\tADR 8 17\tsore head\nT3\tADR 19 22\tzzz\n"
    bench.load({"a.txt": "rashes, sore head, zzz", "a.ann": ann})
    proposals = bench.get(f"{binding}/proposals/")
    phrases = [{"phrase": x["phrase"], "codes": [y["code"] for y in x["codes"]]} for x in proposals]
    assert [x["codes"] for x in phrases] == [["13"], ["999000011000000103"]]
    id_ = str(uuid.uuid4())
    outside = [{"phrase": "rashes", "codes": ["2"]}]
    assert bench.post(f"{binding}/proposals/", {"id": id_, "phrases": outside}).status_code == 400
    assert (
        bench.post(f"{binding}/proposals/", {"id": id_, "phrases": phrases}).json()["changed"] == 2
    )
    assert bench.export("--all")["a.ann"].count("Reference") == 2
    assert bench.get(f"{binding}/proposals/") == []
    bench.post(f"recodings/{id_}/undo/", {})
    assert bench.export("--all")["a.ann"] == ann


def test_embedding_goes_on_where_it_was_cut_off(bench, bind, monkeypatch):
    monkeypatch.setattr(indexes, "CHUNK", 2)
    embedded, embed = [], Embedder.embed

    def failing_once(self, phrases):
        if len(embedded) == 4 and not Job.objects.filter(state="failed").exists():
            raise OSError("The power went.")
        embedded.extend(phrases)
        return embed(self, phrases)

    monkeypatch.setattr(Embedder, "embed", failing_once)
    bench.load({"a.txt": "a rash"})
    bind()
    bench.run("preannotate", "P")
    assert bench.get("learning/")["index_terms"]["error"] == "The power went."
    assert not Binding.objects.get().index.is_whole
    bench.run("preannotate", "P")
    assert Binding.objects.get().index.is_whole
    assert len(embedded) == len(set(embedded)) == 10


def test_a_damaged_index_is_made_again_and_one_that_is_not_used_goes(bench, bind):
    bench.load({"a.txt": "a rash"})
    bind()
    bench.run("preannotate", "P")
    index = Binding.objects.get().index
    indexes._by_meaning.cache_clear()
    next(index.folder.glob("*/*.usearch")).write_bytes(b"cut")
    suggested(bench, "a")
    assert not index.is_whole
    assert suggested(bench, "a") == [("rash", ["T:13"])]
    bind(branch="1")
    catch_up()
    assert not index.folder.exists()


def test_a_new_project_starts_with_its_terminologies(bench, api, load_terms):
    wanted = {
        "label": "ADR",
        "terminology": api.get("/api/v1/terminologies/").json()["results"][0]["id"],
    }

    def create(branch):
        new = {
            "name": "Q",
            "template": "adverse_drug_events",
            "bindings": [wanted | {"branch": branch}],
        }
        return api.post("/api/v1/projects/", new, format="json")

    assert create("7").status_code == 400
    [label] = [x for x in create("1").json()["labels"] if x["bindings"]]
    assert (label["name"], label["bindings"][0]["finds_mentions"]) == ("ADR", True)
