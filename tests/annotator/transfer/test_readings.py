"""Several people's work on one text loads as their readings."""

from contextlib import contextmanager

import pytest

from annotator.accounts.models import User
from annotator.annotations.models import AnnotationSet
from annotator.formats.records import Detail
from annotator.learning.training.snapshots import take_snapshot
from annotator.transfer.loading import loader
from tests.support import files
from tests.support.project import add, set_status
from tests.support.readings import TEXT, load, reading


@pytest.fixture(params=[500, 1], ids=["together", "apart"])
def batches(request, monkeypatch):
    monkeypatch.setattr(loader, "_BATCH_DOCUMENTS", request.param)


def differing():
    return reading("ann", "rash", "itch"), reading("ben", "fatigue", "rash")


def state(bench):
    return bench.project.documents.get().state


def words(bench, *flags):
    ann = bench.export(*flags).get("a.ann")
    return ann and sorted(x.split("\t")[2] for x in ann.splitlines() if x.startswith("T"))


def sets():
    return list(AnnotationSet.objects.order_by("id").values())


def adjudicate(bench, *choices):
    path = f"documents/{bench.project.documents.get().pk}/adjudication/"
    shown = bench.get(path)
    assert bench.post(path, {"basis": shown["basis"], "choices": choices}).status_code == 204
    return shown


def test_readings_that_differ_wait_for_adjudication(bench, batches):
    summary = load(bench.project, *differing(), split="train")
    assert summary["said"] == [("loaded", "ann: 2 mentions, accepted. ben: 2 mentions, accepted.")]
    assert (summary["mentions"], summary["annotated"], User.objects.count()) == (4, 1, 1)
    assert (state(bench), words(bench)) == ("disputed", None)
    assert not take_snapshot(bench.project).train
    assert bench.get("disputed/")["results"][0]["annotators"] == ["ann", "ben"]
    shown = adjudicate(bench, [1], [0])
    assert (shown["sides"], shown["keys"]) == (["ann", "ben"], ["1", "2"])
    assert words(bench) == ["fatigue", "itch", "rash"]
    assert words(bench, "--annotator", "ann") == ["itch", "rash"]


def test_readings_that_agree_are_accepted_and_a_correction_changes_neither(bench):
    load(bench.project, reading("ann", "rash"), reading("ben", "rash"))
    shown = bench.document("a")
    assert (shown["state"], shown["whose"], shown["annotator"]) == ("accepted", "colleague", "ben")
    bench.edit("a", add("T2", "ADR", (31, 35)))
    assert (words(bench), words(bench, "--annotator", "ben")) == (["itch", "rash"], ["rash"])


def test_a_third_reader_disputes_what_two_agree_on(bench, batches):
    load(bench.project, reading("ann", "rash"), reading("ben", "rash"), reading("cy", "itch"))
    assert (state(bench), words(bench)) == ("disputed", None)


def test_the_agreed_version_is_the_reference_and_the_readings_are_still_compared(bench, batches):
    load(bench.project, *differing(), reading("", "rash"))
    assert (state(bench), words(bench)) == ("accepted", ["rash"])
    assert bench.get("agreement/")[0]["all"]["strict_f1"] == 50
    assert adjudicate(bench, [], [0])["sides"] == ["ann", "ben", "The loaded file"]
    assert load(bench.project, *differing(), reading("", "rash"))["duplicate"] == 1


def test_loading_again_adds_nothing_and_changed_work_is_refused(bench):
    load(bench.project, *differing())
    before = sets()
    summary = load(bench.project, reading("ben", "rash", "fatigue"), reading("ann", "itch"))
    assert [outcome for outcome, _ in summary["said"]] == ["refused", "duplicate"]
    assert "other annotations by ann" in summary["said"][0][1]
    assert sets() == before


@pytest.mark.parametrize("folder", ["ann", "ben"])
def test_each_reader_of_a_row_finds_the_same_document(bench, folder):
    def rows():
        for reader in ("ann", "ben"):
            for n in (1, 2):  # two rows with one text
                place = {"table": f"{reader}.jsonl", "numbered": f"{reader}/{n}"}
                yield reading(reader, "rash", name=f"{folder}/{n}", **place)

    assert load(bench.project, *rows())["loaded"] == 2
    assert load(bench.project, *rows())["duplicate"] == 2
    assert (bench.project.documents.count(), len(sets())) == (2, 4)


def test_a_preview_reports_the_same_and_stores_nothing(bench, batches):
    def items():
        return *differing(), reading("ann", name="b"), reading("ben", name="b")

    seen = load(bench.project, *items(), preview=True)
    assert not bench.project.documents.exists()
    assert "ben: 2 mentions" in seen["said"][0][1]
    stored = load(bench.project, *items())
    assert seen | {"said": []} == stored | {"said": []}
    assert (stored["loaded"], stored["true_negatives"]) == (2, 1)


def test_one_empty_reading_makes_no_true_negative(bench):
    assert load(bench.project, reading("ann"), reading("ben", "rash"))["true_negatives"] == 0


def test_an_idle_member_is_no_reader(bench):
    load(bench.project, reading("admin", status="open"), *differing())
    assert [x["name"] for x in bench.get("loaded-readers/")] == ["ann", "ben"]


def test_unfinished_readings_are_kept_from_annotators_and_can_be_finished(bench):
    load(bench.project, *differing(), accepted=False)
    shown = bench.colleague("cy").document("a")
    assert (shown["state"], shown["mentions"], shown["unfinished"]) == ("unread", [], [])
    work = bench.document("a")["unfinished"][0]["work"]
    assert len(bench.get(f"documents/{shown['id']}/", work=work)["mentions"]) == 2
    assert words(bench, "--annotator", "ben", "--all") == ["fatigue", "rash"]
    load(bench.project, *differing())
    assert (state(bench), len(sets())) == ("disputed", 2)


def test_an_unfinished_reading_is_handed_on(bench):
    load(bench.project, reading("ann", "rash"), reading("ben", "rash", status="open"))
    assert (state(bench), bench.get("documents/", abandoned=True)["count"]) == (
        "awaiting_second",
        1,
    )
    shown, cy = bench.document("a"), bench.colleague("cy")
    [left] = shown["unfinished"]
    assert bench.get(f"documents/{shown['id']}/", work=left["work"])["annotator"] == "ben"
    bench.post(f"documents/{shown['id']}/handover/", {"work": left["work"], "to": cy.user.pk})
    cy.edit("a", set_status("accepted"))
    assert (state(bench), words(bench)) == ("accepted", ["rash"])


def test_later_readers_displace_no_accepted_work(bench):
    ann = "T1\tADR 0 11\tmuscle pain\nA1\tNegated T1\n"
    bench.load({"a.txt": TEXT, "a.ann": ann}, "--accepted")
    severe = Detail("attribute", "T1", "Severity", "", "severe")
    summary = load(bench.project, reading("ann", "rash", details=[severe]), reading("ben", "itch"))
    assert (summary["flagged"], state(bench), bench.export()["a.ann"]) == (2, "disputed", ann)
    own = "T2\tADR 25 29\trash\nA2\tSeverity T2 severe\n"
    assert bench.export("--annotator", "ann")["a.ann"] == own
    adjudicate(bench, [0], [1], [])
    assert words(bench) == ["muscle pain", "rash"]


def test_a_loaded_reader_is_not_the_account_of_that_name(bench):
    bench.load({"a.txt": TEXT}, "--labels", "ADR")
    bench.colleague("ann").edit("a", add("T1", "ADR", (0, 11)), set_status("accepted"))
    load(bench.project, *differing())
    pairs = [(x["first"], x["second"]) for x in bench.get("agreement/")]
    assert pairs == [("ann", "ann (loaded)"), ("ann", "ben"), ("ann (loaded)", "ben")]
    assert bench.get("disagreements/", first="ann", second="ann (loaded)")["count"] == 3
    assert words(bench, "--annotator", "ann (loaded)") == ["itch", "rash"]


def test_lists_and_deletion_name_the_readers(bench):
    asked = Detail("question", "T1", "", "", "Is it new?")
    load(bench.project, reading("ann", "rash", details=[asked]), reading("ben", "itch"))
    [row] = bench.get("documents/", reader="ben")["results"]
    assert [x["username"] for x in row["readers"]] == ["ann", "ben"]
    assert bench.get("documents/", reader="cy")["count"] == 0
    assert bench.get("flags/")["results"][0]["reading_of"] == "ann"
    losses = bench.post("documents/deletion/", {"documents": [row["id"]]}).json()
    assert [x["username"] for x in losses["work"]] == ["ann", "ben"]
    assert not sets()


def test_only_reviewers_download_a_reading(bench):
    load(bench.project, *differing())
    url, cy = f"{bench.url}/export/", bench.colleague("cy")
    assert "itch" in files.unzipped(bench.api.get(url, {"reader": "ann"}).getvalue())["a.ann"]
    assert bench.api.get(url, {"reader": "nobody"}).status_code == 404
    assert cy.api.get(url, {"reader": "ann", "annotator": cy.user.pk}).status_code == 403


def test_cancelling_second_readings_leaves_a_dispute(bench):
    load(bench.project, *differing())
    body = {"documents": [bench.document("a")["id"]], "users": [], "cancel_second_readings": True}
    assert bench.post("assignments/", body).status_code == 200
    assert (state(bench), words(bench)) == ("disputed", None)


def test_merging_labels_settles_a_dispute_and_the_files_are_still_known(bench):
    def items():
        return reading("ann", "rash"), reading("ben", "rash", label="Sign")

    load(bench.project, *items())
    ids = bench.project.label_ids()
    assert bench.post(f"labels/{ids['Sign']}/merge/", {"into": ids["ADR"]}).status_code < 300
    assert (state(bench), load(bench.project, *items())["duplicate"]) == ("accepted", 1)


def test_a_reading_that_lost_its_label_is_not_finished_by_loading_again(bench):
    load(bench.project, *differing())
    bench.api.delete(f"{bench.url}/labels/{bench.project.label_ids()['ADR']}/")
    load(bench.project, *differing())
    assert state(bench) == "unread"


def test_suggestions_come_from_one_reader_and_the_report_says_so(bench):
    summary = load(bench.project, *differing(), accepted=False, as_suggestions=True)
    assert (summary["suggestions"], summary["skipped"], sets()) == (2, 1, [])


def test_every_reading_is_written_inside_around(bench, batches):
    added = []

    @contextmanager
    def around(_):
        before = len(sets())
        yield
        added.append(len(sets()) - before)

    load(bench.project, *differing(), reading("", "rash"), around=around)
    assert (sum(added), {x["kind"] for x in sets()}) == (3, {"loaded"})
