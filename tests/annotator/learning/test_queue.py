from datetime import timedelta

import pytest
from django.db.models import F

from annotator.learning.models import ModelVersion, Preannotation, Turn
from annotator.learning.queue.next_document import rewind_turns
from tests.support.project import set_status


def load(bench, split="train", **texts):
    files = {f"{name}.txt": text for name, text in texts.items()}
    bench.load(files, "--split", split, "--labels", "ADR")


def choose(bench, strategy, blind_percent=0):
    bench.put("learning/queue/", {"strategy": strategy, "blind_percent": blind_percent})


def doubts(bench, number=1, **by_name):
    """Each as (doubt, worth, the word that it is about)."""
    bench.project.model_versions.update(is_current=False)
    fields = {"settings": {}, "report": {}, "snapshot": {}, "folder_name": str(number)}
    version = ModelVersion.objects.create(
        project=bench.project, number=number, is_current=True, **fields
    )
    for name, (doubt, relative, word) in by_name.items():
        Preannotation.objects.update_or_create(
            document=bench.project.documents.get(name=name),
            defaults={"model_version": version, "doubt": doubt, "worth": relative}
            | {"interest": {word: 1}, "phrase": word},
        )


def walk(bench, steps, status="accepted"):
    """The names of the documents that come up."""
    names, at = [], 0
    while len(names) < steps and (at := bench.get("next/", after=at)["document"]):
        names.append(bench.project.documents.get(pk=at).name)
        if status:
            bench.edit(names[-1], set_status(status))
    return names


@pytest.mark.parametrize(
    ("strategy", "order"), [("varied", "dcba"), ("uncertain", "acdb"), ("load_order", "abcd")]
)
def test_each_strategy_has_its_order(bench, strategy, order):
    load(bench, a="blah " * 50, b="brain fog", c="hives again", d="fog all day")
    doubts(bench, a=(9, 0.1, "blah"), b=(1, 0.9, "fog"), c=(3, 0.6, "hives"), d=(2, 0.8, "fog"))
    choose(bench, strategy)
    assert "".join(walk(bench, 9)) == order


def test_the_document_says_why_it_came_up(bench):
    load(bench, a="brain fog", b="hives")
    assert "nobody has annotated yet" in bench.get("next/")["reason"]
    doubts(bench, a=(1, 1, "fog"))
    bench.get("next/")
    assert bench.document("a")["reason"] == "The model is unsure whether to mark “fog”"


def test_a_new_versions_doubts_come_before_the_larger_ones_of_the_last(bench):
    load(bench, a="one", b="two", c="three")
    doubts(bench, a=(9, 9, "one"), b=(8, 8, "two"))
    doubts(bench, 2, b=(1, 1, "two"))
    assert walk(bench, 9) == ["b", "a", "c"]


@pytest.mark.parametrize("strategy", ["varied", "uncertain"])
def test_near_duplicates_do_not_come_in_a_row(bench, strategy):
    form = "Seen on {} May. The patient reports no pain and sleeps well on {} mg."
    load(bench, a=form.format(3, 20), b=form.format(17, 40), c="hives")
    doubts(bench, a=(9, 9, "x"), b=(8, 8, "y"), c=(0.1, 0.1, "hives"))
    choose(bench, strategy)
    assert walk(bench, 9) == ["a", "c", "b"]


def load_both_splits(bench, train, holdout):
    load(bench, **{f"train_{n}": "a" * (n + 1) for n in range(train)})
    load(bench, "holdout", **{f"held_{n}": "b" * (n + 1) for n in range(holdout)})


def holdout_turns(names):
    return [turn for turn, name in enumerate(names, start=1) if name.startswith("held")]


def name_after(bench, name=None):
    after = bench.project.documents.get(name=name).pk if name else 0
    return bench.project.documents.get(pk=bench.get("next/", after=after)["document"]).name


def test_the_holdout_waits_for_ten_training_documents_and_then_catches_up(bench):
    load_both_splits(bench, 30, 9)
    assert holdout_turns(walk(bench, 36)) == [11, 14, 17, 20, 23, 26, 31, 36]


def test_the_document_that_is_still_open_counts_among_the_first_ten(bench):
    load_both_splits(bench, 12, 1)
    names = [name_after(bench)]
    for _ in range(10):
        names.append(name_after(bench, names[-1]))
        bench.edit(names[-2], set_status("accepted"))
    assert holdout_turns(names) == [11]


def test_a_colleagues_open_document_counts_among_the_first_ten(bench):
    load_both_splits(bench, 14, 1)
    colleague = bench.colleague("ana")
    name_after(colleague, name_after(colleague))
    assert holdout_turns(walk(bench, 10)) == [10]


def test_leafing_through_documents_does_not_begin_the_holdouts_turns(bench):
    load_both_splits(bench, 14, 1)
    assert holdout_turns(walk(bench, 13, status=None)) == []


def test_the_holdout_does_not_wait_where_a_model_could_be_replaced(bench):
    load_both_splits(bench, 6, 2)
    doubts(bench)
    assert holdout_turns(walk(bench, 7)) == [3, 6]


def test_the_holdout_comes_when_nothing_else_is_left(bench):
    load_both_splits(bench, 2, 2)
    assert holdout_turns(walk(bench, 9)) == [3, 4]


def test_documents_that_are_left_open_come_round_again_after_the_others(bench):
    load(bench, a="one", b="two", c="three")
    names = walk(bench, 6, status=None)
    assert (sorted(names[:3]), names[3:]) == (["a", "b", "c"], names[:3])
    assert bench.get("next/")["document"] == bench.document(names[1])["id"]  # the last one seen


def test_a_blind_document_has_no_suggestions_unless_it_was_begun_with_them(bench):
    bench.load({"a.txt": "rash", "a.ann": "T1\tADR 0 4\trash\n"}, "--accepted", "--split", "train")
    load(bench, "holdout", begun="a rash", new="the rash")
    load(bench, trains="my rash")
    choose(bench, "varied", 0)
    bench.edit("begun")
    choose(bench, "varied", 100)
    shown = {name: len(bench.document(name)["suggestions"]) for name in ("begun", "new", "trains")}
    assert shown == {"begun": 1, "new": 0, "trains": 1}
    assert bench.document("new")["suggestions_state"] == "blind"


def test_the_last_document_is_still_the_last_after_the_clock_was_set_back(bench):
    load(bench, a="rash", b="fog", c="hives")
    first, second, _ = bench.project.documents.values_list("id", flat=True)
    bench.get("next/", after=first)
    Turn.objects.update(seen_at=F("seen_at") + timedelta(hours=1))
    rewind_turns()
    bench.get("next/", after=second)
    assert bench.get("next/")["document"] == second


def test_the_holdout_has_its_turns_with_a_program_that_never_says_where_it_is(bench):
    load(bench, **{f"t{at}": f"{'word' * at} {'more' * at}" for at in range(1, 15)})
    load(bench, "holdout", h1="held out", h2="kept apart")
    served = ""
    for _ in range(14):
        name = bench.project.documents.get(pk=bench.get("next/")["document"]).name
        bench.edit(name, set_status("accepted"))
        served += name[0]
    assert served == "t" * 10 + "htth"
