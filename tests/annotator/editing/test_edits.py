import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from annotator.accounts.models import Membership, User
from annotator.annotations.models import AnnotationSet, EditLog
from annotator.editing.services import apply_edit
from annotator.errors import ConflictError
from tests.support.project import add, change, remove, set_status

TEXT = "muscle pain and fatigue"


@pytest.fixture
def bench(bench):
    bench.load({"a.txt": TEXT, "b.txt": TEXT, "b.ann": "T5\tADR 0 6\tmuscle\n", "c.txt": TEXT})
    return bench


def spans(bench, name):
    return {m["id"]: m["fragments"] for m in bench.document(name)["mentions"]}


def test_add_change_and_remove(bench):
    bench.edit("a", add("T1", "ADR", [0, 6]), add("T2", "ADR", [7, 11]))
    assert bench.edit("a", change("T1", "ADR", [0, 6], [16, 23]), remove("T2")) == {"revision": 2}
    assert spans(bench, "a") == {"T1": [[0, 6], [16, 23]]}
    assert bench.document("a")["next_number"] == 3


def test_an_edit_sent_again_applies_once(bench):
    same = {"id": uuid.uuid4(), "revision": 0}
    answers = [bench.edit("a", add("T1", "ADR", [0, 6]), **same) for _ in range(2)]
    assert answers == [{"revision": 1}] * 2
    assert EditLog.objects.count() == 1


def test_a_stale_tab_cannot_overwrite(bench):
    bench.edit("a", add("T1", "ADR", [0, 6]))
    bench.edit("a", remove("T1"), revision=0, expect=409)
    assert spans(bench, "a") == {"T1": [[0, 6]]}


def test_of_simultaneous_edits_on_one_revision_one_applies(bench, user):
    document = bench.project.documents.get(name="a")

    def edit(number):
        try:
            operations = [add(f"T{number}", "ADR", [0, number])]
            return apply_edit(
                project=bench.project,
                document_id=document.pk,
                user=user,
                edit_id=uuid.uuid4(),
                revision=0,
                operations=operations,
            )
        except ConflictError:
            return 0
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(edit, range(1, 5))) == [0, 0, 0, 1]
    assert len(spans(bench, "a")) == 1


@pytest.mark.parametrize(
    "operation",
    [
        add("T7", "ADR", [0, 24]),
        add("T7", "ADR", [-1, 3]),
        add("T7", "ADR", [6, 7]),
        add("T7", "ADR", [0, 6], [3, 9]),
        add("T7", "ADR"),
        add("T7", "Unknown", [0, 6]),
        add("T5", "ADR", [0, 6]),
        add("T2", "ADR", [0, 6]),
        add("T7\tX", "ADR", [0, 6]),
        change("T9", "ADR", [0, 6]),
        remove("T9"),
        set_status("done"),
        {"kind": ["add"]},
    ],
    ids=str,
)
def test_one_bad_operation_undoes_the_whole_edit(bench, operation):
    before = bench.document("b")
    bench.edit("b", add("T6", "ADR", [7, 11]), operation, expect=400)
    assert bench.document("b") == before


def test_a_flag_stays_in_the_export_until_a_person_settles_it(bench):
    ann = "T1\tADR 0 3\trash\n"
    bench.load({"d.txt": "rash", "d.ann": ann}, "--accepted")
    assert [d["name"] for d in bench.get("documents/", flagged=True)["results"]] == ["d"]
    assert bench.export()["d.ann"] == ann
    bench.edit("d", change("T1", "ADR", [0, 3]))
    assert bench.export()["d.ann"] == "T1\tADR 0 3\tras\n"
    assert bench.get("documents/", flagged=True)["count"] == 0


def test_next_goes_round_the_open_documents(bench):
    a, b, c = (bench.document(name)["id"] for name in "abc")
    bench.edit("b", set_status("skipped"))
    assert [bench.get("next/", after=at)["document"] for at in (0, a, b, c)] == [a, c, c, a]
    bench.edit("a", set_status("accepted"))
    assert bench.get("next/", after=c)["document"] is None


def test_work_is_per_person_and_the_first_accepted_is_the_reference(bench, user):
    bench.edit("b", add("T6", "ADR", [7, 11]))
    colleague = User.objects.create_user("colleague")
    Membership.objects.create(project=bench.project, user=colleague)
    bench.api.force_login(colleague)
    assert (spans(bench, "b"), bench.document("b")["is_reference"]) == ({"T5": [[0, 6]]}, False)
    bench.edit("b", add("T6", "ADR", [16, 23]), set_status("accepted"))
    bench.api.force_login(user)
    bench.edit("b", set_status("accepted"))
    assert spans(bench, "b") == {"T5": [[0, 6]], "T6": [[7, 11]]}
    assert AnnotationSet.objects.get(is_reference=True).annotator == colleague
    assert bench.export()["b.ann"] == "T5\tADR 0 6\tmuscle\nT6\tADR 16 23\tfatigue\n"


def test_a_second_person_also_begins_with_what_the_file_brought(bench):
    ann = "T1\tADR 0 4\trash\n"
    bench.load({"d.txt": "rash itch", "d.ann": ann})
    colleague = User.objects.create_user("colleague")
    document = bench.project.documents.get(name="d")
    edit = {"edit_id": uuid.uuid4(), "revision": 1, "operations": [add("T2", "ADR", (5, 9))]}
    apply_edit(project=bench.project, document_id=document.pk, user=colleague, **edit)
    assert [mention["id"] for mention in bench.document("d")["mentions"]] == ["T1"]
    bench.edit("d", set_status("accepted"))
    assert bench.export()["d.ann"] == ann


def test_a_page_of_one_person_sends_nothing_as_another(bench, user):
    def status(owner):
        return bench.api.get(f"{bench.url}/", headers={"Suture-Owner": owner}).status_code

    assert [status(x.storage_key) for x in (user, User.objects.create_user("next"))] == [200, 403]
