import pytest
from django.db import connection

from annotator.errors import UserError
from annotator.search import text_index
from annotator.search.wording import wording_of
from tests.support.ann import pair
from tests.support.files import write
from tests.support.project import set_status
from tests.support.servers import ON_SERVERS, once


@once
@pytest.mark.parametrize(
    ("kind", "typed", "text", "found"),
    [
        ("list", "pain\r\nleg pain\t\n itch ", "Leg pain, pain, itchy", ["Leg pain", "pain"]),
        ("words", "fibrosis", "\ufb01brosis", ["\ufb01brosis"]),
        ("pattern", r"\d+ ?mg\s*", "take 20 MG  now", ["20 MG"]),
        ("pattern", "x*", "abc", []),
    ],
)
def test_each_kind_of_wording_finds_its_places(kind, typed, text, found):
    assert [text[a:b] for a, b in wording_of(kind, typed).places(text)] == found


@once
@pytest.mark.parametrize(
    ("pattern", "cause"),
    [("(a", "no regular"), ("(a{999}){999}", "repeats too much"), ("(a|aa)+$", "takes over")],
)
def test_a_pattern_that_cannot_be_run_is_explained(pattern, cause, monkeypatch):
    monkeypatch.setattr("annotator.search.wording.PATTERN_SECONDS", 0.01)
    with pytest.raises(UserError, match=cause):
        list(wording_of("pattern", pattern).places("a" * 60 + "!"))


def places(bench, phrase, **more):
    body = {"phrase": phrase, "label": bench.project.labels.first().pk} | more
    return [(x["name"], x["words"]) for x in bench.post("matches/", body).json()["results"]]


def test_the_index_changes_no_result_and_keeps_nothing_of_what_is_deleted(bench):
    bench.load(
        {"a.txt": "Qzxjv RASH", "b.txt": "Σπυρί, naïve", "c.txt": "crash"}, "--labels", "ADR"
    )
    for step in range(3):
        assert places(bench, "rash\nσπυρί", kind="list")[:2] == [("a", "RASH"), ("b", "Σπυρί")]
        assert places(bench, "NAI\u0308VE") == [("b", "naïve")]
        assert bench.get("documents/", search="Ras")["count"] == 2 + (step > 1)
        assert text_index.index_some()
        if step == 1:
            bench.load({"d.txt": "a late rash"})
    candidates = bench.project.documents.filter(text_index.may_hold_any(["qzxjv"]))
    assert [x.name for x in candidates] == ["a"]
    bench.api.delete(f"{bench.url}/documents/{candidates[0].pk}/")
    assert places(bench, "rash") == [("d", "rash")]
    with connection.cursor() as cursor:
        if ON_SERVERS:
            cursor.execute("SELECT 1 FROM pg_indexes WHERE indexname = 'by_trigrams'")
            assert cursor.fetchall()
        else:
            cursor.execute("SELECT block FROM finding_trigrams_data")
            assert b"zxj" not in b"".join(x for (x,) in cursor.fetchall())


@pytest.fixture
def found(bench):
    terms = "code,term,parent\n1,Skin,\n2,Rash,1\n3,Nausea,\n"
    bench.run("terminology", "load", "T", write(bench.fresh("t"), {"t.csv": terms}))
    more = "A1\tNegated T2\nR1\tBy Arg1:T1 Arg2:T3\n"
    more += "N1\tReference T1 T:2\tRash\nN2\tReference T2 T:3\tNausea\n"
    words = ("ADR", "skin rash"), ("ADR", "nausea"), ("Drug", "calmex")
    bench.load({"t.csv": "id,text,Ward\na,skin rash but no nausea on calmex,Süd\nb,a rash,Nord\n"})
    bench.load(pair("a", "skin rash but no nausea on calmex", *words, more=more), "--accepted")
    bench.load(pair("b", "a rash", ("ADR", "rash")))

    def search(by=bench, **query):
        answer = by.post("mention-search/", query).json()
        assert answer["count"] == len(answer["results"])
        return [x["words"] for x in answer["results"]]

    return search


def test_mentions_are_found_by_all_that_is_said_of_them(bench, found):
    negated = bench.project.attribute_types.get(name="Negated").pk
    adr, by = bench.project.labels.get(name="ADR").pk, bench.project.relation_types.get().pk
    assert found(phrase="RASH") == ["skin rash", "rash"]
    assert found(phrase="^(rash|cal)", kind="pattern") == ["calmex", "rash"]
    assert found(attribute=negated) == ["nausea"]
    assert found(label=adr, attribute=negated, lacks_attribute=True) == ["skin rash", "rash"]
    assert found(terminology="t", code="1") == ["skin rash"]
    assert found(label=adr, lacks_code=True) == ["rash"]
    assert found(is_linked=True, relation=by) == ["skin rash", "calmex"]
    assert found(is_linked=False) == ["nausea", "rash"]
    assert found(label=adr, documents={"key": "Ward", "value": "SÜD"}) == ["skin rash", "nausea"]


def test_an_annotator_finds_no_colleagues_mention(bench, found):
    ann, ben = bench.colleague("ann"), bench.colleague("ben")
    assert found(ben) == ["rash"]
    ann.edit("b", set_status("accepted"))
    assert (found(ann), found(ben)) == (["rash"], [])
    assert found(documents={"annotator": ann.user.pk, "guideline_version": 0}) == ["rash"]


def test_the_list_sorts_by_metadata_and_the_editor_steps_in_that_order(bench):
    bench.load({"t.csv": "id,text,Age\na,a rash,10\nb,an itch,9\nc,a pain,\nd,all well,71\n"})
    for order, names in (("metadata:Age", "badc"), ("-metadata:Age", "dabc"), ("-name", "dcba")):
        rows = bench.get("documents/", order=order)["results"]
        assert "".join(x["name"] for x in rows) == names
        place = bench.get(f"documents/{rows[1]['id']}/place/", order=order)
        assert (place["position"], place["after"]) == (2, [x["id"] for x in rows[2:]])
    assert rows[0]["metadata"] == {"Age": "71"}


def test_deleting_several_documents_first_says_whose_work_would_go(bench, found):
    bench.colleague("ann").edit("b", set_status("accepted"))
    asked = {"matching": {"key": "Ward", "value": "nord"}}
    losses = bench.post("documents/deletion/", asked | {"preview": True}).json()
    assert (losses["accepted"], losses["work"]) == (1, [{"username": "ann", "documents": 1}])
    assert bench.post("documents/deletion/", {}).status_code == 400
    assert bench.project.documents.count() == 2
    assert bench.post("documents/deletion/", asked).json()["is_done"]
    assert [x.name for x in bench.project.documents.all()] == ["a"]
