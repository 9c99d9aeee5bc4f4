import pytest

from annotator.learning.training.snapshots import take_snapshot
from tests.support import files
from tests.support.project import add, detail, remove, set_status

TEXT = "muscle pain and fatigue, rash, itch"
PAIN, APART, FATIGUE, RASH, ITCH = [(0, 11)], [(0, 6), (16, 23)], [(16, 23)], [(25, 29)], [(31, 35)]


def accept(person, *spans, codes=()):
    mentions = [add(f"T{n}", "ADR", *span) for n, span in enumerate(spans, start=1)]
    coded = [detail("code", f"T{n}", f"X:{code}", "term") for n, code in enumerate(codes, start=1)]
    person.edit("a", *mentions, *coded, set_status("accepted"))


@pytest.fixture
def pair(bench):
    bench.load({"a.txt": TEXT}, "--labels", "ADR", "--split", "train")
    bench.put("doubling/", {"percent": 100})
    bench.path = f"documents/{bench.document('a')['id']}/adjudication/"
    return bench.colleague("ann"), bench.colleague("bob")


def exported(bench, **query):
    return files.unzipped(bench.api.get(f"{bench.url}/export/", query).getvalue()).get("a.ann")


def test_agreement_understands_fragments_and_codes(bench, pair):
    accept(pair[0], PAIN, RASH, ITCH, APART, codes=[1, 2, 2])
    accept(pair[1], [(0, 6), (7, 11)], RASH, ITCH, FATIGUE, [(12, 15)], codes=[1, 2, 1])
    [found] = bench.get("agreement/")
    figures = {
        "strict_f1": 200 * 3 / 9,
        "overlap_f1": 200 * 4 / 9,
        "kappa": (2 / 3 - 4 / 9) / (5 / 9),
    }
    assert found["by_label"]["ADR"] == pytest.approx(
        figures | {"first": 4, "second": 5, "coded": 3}
    )
    listed = bench.get("disagreements/", first="ann", second="bob")["results"]
    assert [x["words"] for x in listed] == ["muscle pain and fatigue", "and", "itch"]


def test_the_adjudicated_work_trains_and_exports_and_each_keeps_their_own(bench, pair):
    accept(pair[0], PAIN, APART, RASH)
    accept(pair[1], ITCH, FATIGUE, PAIN)
    own = [exported(bench, annotator=x.user.pk) for x in pair]
    assert (exported(bench), bench.get("disputed/")["count"]) == (None, 1)
    shown = bench.get(bench.path)
    assert [x["words"] for x in shown["agreed"]] == ["muscle pain"]
    assert (
        bench.post(bench.path, {"basis": shown["basis"], "choices": [[0], [], [1]]}).status_code
        == 204
    )
    words = [line.split("\t")[2] for line in exported(bench).splitlines()]
    assert sorted(words) == ["itch", "muscle fatigue", "muscle pain"]
    [work] = take_snapshot(bench.project).train
    assert sorted(list(map(tuple, x[1])) for x in work.mentions) == sorted([PAIN, APART, ITCH])
    assert [exported(bench, annotator=x.user.pk) for x in pair] == own
    assert [x.count("\n") for x in own] == [3, 3]
    assert bench.get("disputed/")["count"] == 0


def test_work_that_changes_is_not_adjudicated_unseen(bench, pair):
    accept(pair[0], PAIN)
    accept(pair[1], RASH)
    verdicts = {"basis": bench.get(bench.path)["basis"], "choices": [[0], [1]]}
    pair[1].edit("a", add("T2", "ADR", *ITCH))
    assert bench.post(bench.path, verdicts).status_code == 409
    verdicts = {"basis": bench.get(bench.path)["basis"], "choices": [[0], [1], []]}
    assert bench.post(bench.path, verdicts).status_code == 204
    reference = exported(bench)
    pair[0].edit("a", remove("T1"), set_status("accepted"))
    assert (exported(bench), bench.get("disputed/")["count"]) == (reference, 1)


def test_a_reviewers_correction_leaves_the_annotators_work_alone(bench, pair):
    bench.put("doubling/", {"percent": 0})
    accept(pair[0], PAIN)
    assert bench.document("a")["whose"] == "colleague"
    bench.edit("a", add("T2", "ADR", *RASH))
    assert [exported(bench, **x).count("\n") for x in ({}, {"annotator": pair[0].user.pk})] == [
        2,
        1,
    ]


def test_a_reviewer_who_annotates_stays_blind_until_they_finish(bench, pair):
    accept(pair[0], PAIN)
    bench.get("next/")
    assert bench.api.get(f"{bench.url}/{bench.path}").status_code == 409


def test_an_edit_never_lands_on_other_work_than_it_was_made_on(bench, pair):
    bench.put("doubling/", {"percent": 0})
    ann, bob = pair
    early = bench.document("a")
    accept(ann, PAIN)
    accept(bob, RASH)
    seen = bench.document("a")
    ann.edit("a", set_status("open"))
    bench.edit("a", remove("T1"), work=seen["work"], revision=seen["revision"], expect=400)
    bench.edit("a", set_status("skipped"), work=early["work"], revision=0)
    assert exported(bench) == "T1\tADR 25 29\trash\n"
    assert bench.get(f"documents/{early['id']}/", work=early["work"])["status"] == "skipped"


def test_a_correction_settles_no_dispute_and_goes_on_under_one_name(bench, pair):
    bench.put("doubling/", {"percent": 0})
    accept(pair[0], PAIN)
    accept(pair[1], RASH)
    work = bench.document("a")["work"]
    bench.edit("a", add("T2", "ADR", *ITCH), work=work)
    bench.edit("a", remove("T1"), work=work)
    assert (exported(bench), bench.get("disputed/")["count"]) == ("T2\tADR 31 35\titch\n", 1)


def test_a_question_reaches_the_reviewer_and_so_does_what_they_reopen(bench, pair):
    pair[0].edit(
        "a", add("T1", "ADR", *RASH), detail("question", "T1", "", "Sure?"), set_status("accepted")
    )
    accept(pair[1], RASH)
    bench.post(bench.path, {"basis": bench.get(bench.path)["basis"], "choices": []})
    assert (bench.get("flags/")["count"], bench.get("disputed/")["count"]) == (1, 0)
    bench.edit("a", set_status("open"))
    assert bench.get("disputed/")["count"] == 1
    assert bench.colleague("cat").get("next/")["document"] is None
    bench.edit("a", set_status("accepted"))
    assert bench.get("disputed/")["count"] == 0


def test_a_second_reading_of_a_loaded_file_begins_empty(bench, pair):
    bench.load({"b.txt": "rash", "b.ann": "T1\tADR 0 4\trash\n"}, "--accepted")
    assert pair[0].document("b")["mentions"] == []
    assert pair[0].get("documents/", status="accepted")["results"][0]["mentions"] == 0
    pair[0].edit("b", set_status("accepted"))
    assert (bench.export()["b.ann"], bench.get("disputed/")["count"]) == ("T1\tADR 0 4\trash\n", 1)


def test_nothing_waits_for_someone_who_has_left(bench, pair):
    accept(pair[0], PAIN)
    pair[1].edit("a", add("T1", "ADR", *RASH))
    bench.api.delete(f"{bench.url}/members/{pair[1].user.pk}/")
    bench.put("doubling/", {"percent": 0})
    assert exported(bench) == "T1\tADR 0 11\tmuscle pain\n"


def decide(bench, *choices):
    return bench.post(bench.path, {"basis": bench.get(bench.path)["basis"], "choices": choices})


def test_a_skip_beside_an_acceptance_goes_to_the_reviewer(bench, pair):
    accept(pair[0], RASH)
    pair[1].edit("a", set_status("skipped") | {"reason": "Not a patient"})
    assert (exported(bench), bench.document("a")["state"]) == (None, "disputed")
    assert bench.get(bench.path)["skips"] == [{"by": "bob", "reason": "Not a patient"}]
    decide(bench)
    assert (exported(bench), bench.document("a")["state"]) == ("T1\tADR 25 29\trash\n", "accepted")


def test_a_question_of_either_reader_shows_before_adjudicating(bench, pair):
    accept(pair[0], RASH)
    pair[1].edit(
        "a", add("T1", "ADR", *RASH), detail("question", "T1", "", "Sure?"), set_status("accepted")
    )
    remark = {"side": 1, "kind": "question", "text": "Sure?", "words": "rash"}
    assert bench.get(bench.path)["remarks"] == [remark]
    assert [x["reading_of"] for x in bench.get("flags/")["results"]] == ["bob"]
    assert pair[0].get("flags/")["count"] == 0


def test_both_of_two_values_cannot_be_kept(bench, pair):
    for person, value in zip(pair, ("mild", "severe"), strict=True):
        person.edit(
            "a",
            add("T1", "ADR", *RASH),
            detail("attribute", "T1", "Severity", value),
            set_status("accepted"),
        )
    assert bench.get(bench.path)["differences"][0]["conflicts"] == ["Severity"]
    assert "Severity would have two values" in decide(bench, [0, 1]).json()["detail"]


def test_a_person_has_the_same_key_on_every_document(bench, pair):
    bench.load({"b.txt": "rash"})
    accept(pair[0], PAIN)
    accept(pair[1], RASH)
    for person in (bench.colleague("cat"), pair[0]):
        person.edit("b", set_status("accepted"))
    shown = [bench.get(f"documents/{bench.document(x)['id']}/adjudication/") for x in "ab"]
    keys = [dict(zip(x["sides"], x["keys"], strict=True)) for x in shown]
    assert keys == [{"ann": "1", "bob": "2"}, {"cat": "3", "ann": "1"}]


def test_after_a_late_edit_only_that_is_asked(bench, pair):
    accept(pair[0], PAIN)
    accept(pair[1], RASH)
    decide(bench, [], [1])
    pair[0].edit("a", set_status("open"))
    pair[0].edit("a", set_status("accepted"))
    assert bench.get("disputed/")["count"] == 0
    pair[0].edit("a", add("T2", "ADR", *ITCH))
    assert [x["words"] for x in bench.get(bench.path)["differences"]] == ["itch"]
    decide(bench, [0])
    assert [line.split("\t")[2] for line in exported(bench).splitlines()] == ["rash", "itch"]


def test_a_late_question_reaches_the_reviewer(bench, pair):
    accept(pair[0], PAIN, RASH)
    accept(pair[1], RASH)
    decide(bench, [0])
    pair[1].edit("a", detail("question", "T1", "", "Sure?"))
    assert (bench.get("disputed/")["count"], bench.get(bench.path)["differences"]) == (1, [])


def test_a_reviewer_who_opens_a_disputed_document_is_no_third_annotator(bench, pair):
    accept(pair[0], PAIN)
    accept(pair[1], RASH)
    seen = bench.document("a")
    assert (seen["whose"], seen["annotator"], len(seen["mentions"])) == ("colleague", "ann", 1)
    bench.edit("a", set_status("accepted"))
    assert [x["second"] for x in bench.get("agreement/")] == ["bob"]
    assert bench.get("disputed/")["count"] == 1


def test_a_merge_of_labels_ends_a_dispute_about_them(bench, pair):
    ids = {x["name"]: x["id"] for x in bench.post("labels/", {"labels": ["Sign"]}).json()}
    accept(pair[0], RASH)
    pair[1].edit("a", add("T1", "Sign", *RASH), set_status("accepted"))
    bench.post(f"labels/{ids['Sign']}/merge/", {"into": ids["ADR"]})
    assert bench.document("a")["state"] == "accepted"


@pytest.mark.parametrize("where", ["editor", "adjudication"])
def test_a_reviewer_can_side_with_a_skip(bench, pair, where):
    accept(pair[0], RASH)
    pair[1].edit("a", set_status("skipped"))
    if where == "editor":
        bench.edit("a", set_status("skipped"))
    else:
        bench.post(bench.path, {"basis": bench.get(bench.path)["basis"], "choices": [], "skip": ""})
    assert bench.document("a")["state"] == "skipped"


def test_touching_one_side_of_a_dispute_makes_it_no_reference(bench, pair):
    accept(pair[0], PAIN)
    accept(pair[1], RASH)
    bench.edit("a", set_status("open"))
    bench.edit("a", set_status("accepted"))
    assert (exported(bench), bench.get("disputed/")["count"]) == (None, 1)


def test_what_a_reviewer_has_removed_stays_away_after_a_late_edit(bench, pair):
    pair[0].edit(
        "a", add("T1", "ADR", *RASH), detail("note", "T1", "", "wrong"), set_status("accepted")
    )
    accept(pair[1], RASH)
    decide(bench)
    bench.edit("a", detail("note", "T1", "", None))
    pair[0].edit("a", add("T2", "ADR", *ITCH))
    decide(bench, [0])
    assert (exported(bench).count("ADR"), "wrong" in exported(bench)) == (2, False)


def test_a_late_question_on_an_overruled_mention_reaches_the_reviewer(bench, pair):
    accept(pair[0], RASH)
    accept(pair[1])
    decide(bench, [1])
    pair[0].edit("a", detail("question", "T1", "", "Really?"))
    assert (bench.get("disputed/")["count"], bench.get("flags/")["count"]) == (1, 1)


def test_a_reviewer_who_may_become_the_second_reader_sees_no_first_reading(bench, pair):
    accept(pair[0], RASH)
    assert bench.api.get(f"{bench.url}/{bench.path}").status_code == 409
