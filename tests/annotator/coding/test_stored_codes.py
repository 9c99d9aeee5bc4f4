"""Expressions, branches and "No suitable concept", as edits and bulk changes store them."""

import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from annotator.annotations.models import Coding, Question
from annotator.terminology.models import Terminology
from tests.support import snomed as s
from tests.support.files import write
from tests.support.project import add, change, detail
from tests.support.terminologies import meddra

TEXT = "hip pain, knee pain"


def load(bench, release="one", replaced=None):
    folder = write(bench.fresh("release"), s.snomed(replaced))
    said = bench.run("terminology", "load", "S", folder, "--release", release)
    assert said.status == 0, said.text


@pytest.fixture
def adr(bench):
    """ADR is coded to findings and Drug to substances. It gives the path of ADR's binding."""
    load(bench)
    bench.load({"a.txt": TEXT})
    bench.post("labels/", {"labels": ["ADR", "Drug"]})
    for label, branch in (("Drug", s.SUBSTANCE), ("ADR", s.FINDING)):
        bindings = bench.project.labels.get(name=label).bindings
        binding = bindings.create(terminology=Terminology.objects.get(), branch=branch)
    bench.edit("a", add("T1", "ADR", (0, 8)), add("T2", "ADR", (10, 19)))
    return f"bindings/{binding.pk}"


def code(mention, name, term="Term"):
    return detail("code", mention, f"S:{name}", term)


def stored():
    return sorted(Coding.objects.values_list("mention__brat_id", "code"))


def asked():
    return dict(Question.objects.values_list("mention__brat_id", "text"))


def of_terminology(path):
    return f"/api/v1/terminologies/{Terminology.objects.get().pk}/{path}/"


def checked(bench, expression, **more):
    body = {"expression": expression, "branch": s.FINDING, **more}
    return bench.api.post(of_terminology("expression"), body, format="json").json()


def recode(bench, binding, **body):
    return bench.post(f"{binding}/recodings/", {"id": uuid.uuid4(), **body}).json()


def test_a_side_goes_to_the_site_whichever_is_chosen_first(bench, adr):
    steps = [(s.SITE, s.HIP), (s.LATERALITY, s.LEFT)]
    for order in (steps, steps[::-1]):
        built = {"code": s.PAIN}
        for attribute, value in order:
            built = checked(
                bench, built["code"], refinement={"attribute": attribute, "value": value}
            )
        assert built["code"] == s.LEFT_HIP_PAIN
        assert built["term"] == "Pain (Finding site: Hip (Laterality: Left))"


FAULTS = {
    f"{s.PAIN}:{s.SITE}=999999": "no active concept 999999",
    f"{s.PAIN}:{s.HIP}={s.LEFT}": "“Hip” (130001) is not an attribute",
    f"{s.PAIN}:{s.SITE}={s.ASPIRIN}": "takes a body structure, not “Aspirin”",
    f"{s.PAIN}:{s.SITE}=({s.HIP}:{s.LATERALITY}={s.SEVERE})": "takes a side, not “Severe”",
    f"{s.PAIN}:{s.SEVERITY}=#3": "takes a severity, not #3",
    f"{s.PAIN}:{s.LATERALITY}={s.LEFT},{s.LATERALITY}={s.RIGHT}": "only one side",
    f"{s.PAIN}+{s.ASPIRIN}": "“Aspirin” (120001) is outside the branch",
}


def test_an_unsound_expression_is_refused_with_its_cause(bench, adr):
    for expression, cause in FAULTS.items():
        assert cause in checked(bench, expression)["detail"]
        bench.edit("a", code("T1", expression), expect=400)


class Lookups(BaseHTTPRequestHandler):
    def do_GET(self):
        asked = dict(parse_qsl(urlsplit(self.path).query)).get("code")
        name, parent = s.NAMES_AND_PARENTS.get(asked, ("", None))
        parameters = [{"name": "display", "valueString": name.rpartition(" (")[0]}]
        parts = [{"name": "code", "valueCode": "parent"}, {"name": "value", "valueCode": parent}]
        parameters += [{"name": "property", "part": parts}] if parent else []
        self.send_response(200 if name else 404)
        self.end_headers()
        self.wfile.write(
            json.dumps({"resourceType": "Parameters", "parameter": parameters}).encode()
        )

    def log_message(self, *_):
        pass


def test_a_server_checks_an_expression_as_files_do(bench):
    with ThreadingHTTPServer(("127.0.0.1", 0), Lookups) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url, system = f"http://127.0.0.1:{server.server_port}", "http://snomed.info/sct"
        Terminology.objects.create(name="S", url=url, system=system, value_set=f"{system}?fhir_vs")
        try:
            assert checked(bench, s.LEFT_HIP_PAIN)["term"].endswith("Hip (Laterality: Left))")
            for expression, cause in FAULTS.items():
                assert cause in checked(bench, expression)["detail"]
        finally:
            server.shutdown()


def test_a_long_expression_has_one_spelling_in_every_export_and_load(bench, adr):
    focus = [str(160001 + n) for n in range(25)]
    refinement = s.LEFT_HIP_PAIN.partition(":")[2]
    bench.edit("a", code("T1", f"{'+'.join(focus[::-1])}:{refinement}"), code("T2", s.PAIN))
    long = f"{'+'.join(focus)}:{refinement}"
    for name in ("brat", "jsonl", "csv"):
        bench.load(bench.export("--all", "--format", name) | {"a.txt": TEXT}, project=name)
        rows = Coding.objects.filter(annotation_set__document__project__name=name)
        assert set(rows.values_list("code", "release")) == {(long, "one"), (s.PAIN, "one")}
    assert bench.get(f"{adr}/retired/") == []


def test_an_expression_is_retired_with_one_of_its_concepts_and_replaced_with_it(bench, adr):
    spelled_out = f"{s.PAIN} |Pain| : {s.SITE} = ({s.HIP} : {s.LATERALITY} = {s.LEFT})"
    assert recode(bench, adr, phrase="hip pain", code=spelled_out)["changed"] == 1
    load(bench, "two", {s.HIP: s.KNEE})
    [retired] = bench.get(f"{adr}/retired/")
    assert [x["term"] for x in retired["retired_parts"]] == ["Hip"]
    [heir] = retired["replacements"]
    recode(bench, adr, replacing=s.LEFT_HIP_PAIN, code=heir["code"])
    assert stored() == [("T1", s.LEFT_HIP_PAIN.replace(s.HIP, s.KNEE))]


def test_a_script_is_refused_a_code_outside_the_branch_and_a_waiting_edit_keeps_it(bench, adr):
    said = bench.edit("a", code("T1", s.ASPIRIN), expect=400)["detail"]
    assert said == f"S:{s.ASPIRIN} is outside the branch of ADR."
    bench.edit("a", code("T1", s.ASPIRIN, "Aspirin"), code("T2", s.ACHE), keeps_codes=True)
    assert stored() == [("T1", s.ASPIRIN), ("T2", s.ACHE)]
    assert asked() == {"T1": "Its code “Aspirin” is outside the branch of ADR."}


def test_relabelling_asks_about_a_code_outside_the_new_branch(bench, adr):
    bench.edit("a", code("T1", s.PAIN, "Pain"), detail("question", "T1", "", "Sure?"))
    bench.edit("a", change("T1", "ADR", (4, 8)))
    assert asked() == {"T1": "Sure?"}
    bench.edit("a", change("T1", "Drug", (4, 8)))
    assert asked() == {"T1": "Sure? / Its code “Pain” is outside the branch of Drug."}
    assert stored() == [("T1", s.PAIN)]


def test_merging_labels_asks_about_the_codes_outside_the_branch_that_stays(bench, adr):
    bench.edit("a", change("T2", "Drug", (10, 19)), code("T1", s.PAIN), code("T2", s.ASPIRIN))
    labels = dict(bench.project.labels.values_list("name", "id"))
    assert bench.post(f"labels/{labels['Drug']}/merge/", {"into": labels["ADR"]}).status_code < 300
    assert stored() == [("T1", s.PAIN), ("T2", s.ASPIRIN)]
    assert asked() == {"T2": "Its code “Term” is outside the branch of ADR."}
    assert bench.get(f"documents/{bench.document('a')['id']}/history/")["count"] > 2


def test_a_bulk_change_gives_no_code_outside_a_branch(bench, adr):
    assert "outside the branch" in recode(bench, adr, phrase="hip pain", code=s.ASPIRIN)["detail"]
    bench.edit("a", code("T1", s.ACHE))
    load(bench, "two", {s.ACHE: s.ASPIRIN})
    [heir] = bench.get(f"{adr}/retired/")[0]["replacements"]
    assert (heir["outside_of"], heir["can_apply"]) == (["ADR"], False)
    bench.edit("a", change("T2", "Drug", (10, 19)), code("T2", s.ACHE))
    done = recode(bench, adr, replacing=s.ACHE, code=s.ASPIRIN)
    assert (done["changed"], done["kept"]) == (1, 1)
    assert stored() == [("T1", s.ACHE), ("T2", s.ASPIRIN)]


def test_a_level_of_meddra_is_found_by_name_to_be_a_branch(bench):
    bench.run("terminology", "load", "M", write(bench.fresh("meddra"), meddra()))
    source = Terminology.objects.get().source
    level = source.describe("19000002").path[0]
    for headings in (False, True):
        found = bench.api.get(of_terminology("search"), {"query": level.term, "headings": headings})
        assert (level.code in [x["code"] for x in found.json()]) == headings


def test_a_retired_branch_says_so_and_holds_up_no_edit(bench, adr):
    load(bench, "two", {s.FINDING: s.PAIN})
    said = bench.api.get(of_terminology("search"), {"query": "pain", "branch": s.FINDING}).json()
    assert "(404684003) has been retired, and replaced by “Pain”" in said["detail"]
    bench.edit("a", code("T1", s.PAIN))
    assert (stored(), asked()) == ([("T1", s.PAIN)], {})


def test_no_suitable_concept_never_stands_beside_a_code(bench, adr):
    bench.edit("a", code("T1", "NO_CONCEPT"))
    bench.edit("a", code("T1", s.PAIN), code("T1", s.ACHE))
    assert "beside a code" in bench.edit("a", code("T1", "NO_CONCEPT"), expect=400)["detail"]
    bench.edit("a", code("T1", "NO_CONCEPT"), keeps_codes=True)
    recode(bench, adr, replacing=s.ACHE, code="NO_CONCEPT")
    assert stored() == [("T1", s.PAIN)]
    recode(bench, adr, replacing=s.PAIN, code="NO_CONCEPT")
    assert stored() == [("T1", "NO_CONCEPT")]
