"""What users stored with a release opens, whole, in this one."""

import csv
import io
import json
import re

import pytest

from annotator.formats.scheme_file import SCHEME_FILE
from tests.released.observing import observe
from tests.released.stored import RELEASES, frozen, opened, without_new_keys
from tests.support import files
from tests.support.servers import ON_SERVERS, once

STORES = ["backup"] if ON_SERVERS else ["home", "backup"]


@pytest.fixture(scope="module", params=RELEASES, ids=lambda x: x.name)
def release(request):
    return request.param


@pytest.fixture(scope="module", params=STORES)
def upgraded(request, release, tmp_path_factory):
    with opened(release, request.param, tmp_path_factory.mktemp("upgraded")) as suture:
        yield suture


@pytest.fixture(scope="module")
def then(release):
    return frozen(release, "seen")


@pytest.fixture(scope="module")
def now(upgraded, then):
    return observe(upgraded.serve("--no-workers").address, 1, list(then["people"]))


def as_far_as(then, now):
    """`now` without the keys that have been added since: a file of an export, or a field."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: as_far_as(then[key], now[key]) for key in then if key in now}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return list(map(as_far_as, then, now))
    return now


def as_the_release_wrote(exports, then):
    """Without the files, keys and last columns that have been added since."""
    exports = as_far_as(then, exports)
    for selection in ("accepted", "all"):
        lines, table = exports[f"jsonl {selection}"], exports[f"csv {selection}"]
        lines["jsonl"] = without_new_keys(lines["jsonl"])
        old = list(csv.reader(io.StringIO(then[f"csv {selection}"]["csv"])))
        if [row[: len(old[0])] for row in csv.reader(io.StringIO(table["csv"]))] == old:
            table["csv"] = then[f"csv {selection}"]["csv"]
    return exports


def test_the_reference_exports_as_it_did(then, now):
    assert as_the_release_wrote(now["reference"], then["reference"]) == then["reference"]
    assert now["reference"]["brat all"].keys() - then["reference"]["brat all"].keys() == {
        SCHEME_FILE
    }


def test_every_persons_work_exports_as_it_did(then, now):
    for name, own in then["people"].items():
        exports = as_the_release_wrote(now["people"][name]["exports"], own["exports"])
        assert exports == own["exports"], name


def test_negated_has_its_meaning_and_a_key(now):
    negated = json.loads(now["reference"]["brat all"][SCHEME_FILE])["attributes"][0]
    assert negated["values"] == [{"name": "", "key": "N", "meaning": "negated"}]


def holding(document):
    """Without what is said of mentions that are not there, which the release sent along."""
    ids = {mention["id"] for mention in document["mentions"]}
    links = [
        link | {"members": [x for x in link["members"] if x["mention"] in ids]}
        for link in document["links"]
        if link["members"][0]["mention"] in ids
    ]
    details = [x for x in document["details"] if {x["mention"], x["other"]} <= ids | {""}]
    return document | {"details": details, "links": sorted(links, key=lambda x: x["type"])}


def with_links(document):
    """The release sent events, equivalences and odd normalisations apart from the details."""
    labels = {mention["id"]: mention["label"] for mention in document["mentions"]}
    links, rest = {}, []
    for x in document["details"] + [x | {"kind": "reference"} for x in document["references"]]:
        member = {"role": "", "mention": x["mention"]}
        if x["kind"] == "reference":
            type_, _, target = x["name"].partition(" ")
            text = f"{target} {x['value']}".strip()
            links[len(links), text] = {"type": type_, "members": [member], "text": text}
        elif x["kind"] == "argument" and {x["mention"], x["other"]} <= labels.keys():
            new = {"type": labels[x["mention"]], "members": [member], "text": ""}
            event = links.setdefault(x["event"], new)
            event["members"].append({"role": x["name"], "mention": x["other"]})
        elif x["kind"] == "equivalence" and x["mention"] in labels:
            group = links.setdefault(x["group"], {"type": x["name"], "members": [], "text": ""})
            group["members"].append(member)
        elif x["kind"] not in ("event", "argument", "equivalence"):
            rest.append(x)
    return document | {"details": rest, "links": list(links.values())}


def is_third_reading(name, own):
    """A reviewer who opened a document with two readers got an empty one, and now sees theirs."""
    document = own["documents"][name]
    return document["whose"] == "twice" and not document["revision"]


def test_every_person_sees_the_work_that_they_saw(then, now):
    for person, own in then["people"].items():
        for name, document in own["documents"].items():
            found = holding(with_links(now["people"][person]["documents"][name]))
            if is_third_reading(name, own):
                assert (found["whose"], found["annotator"]) == ("colleague", "first")
            else:
                assert as_far_as(holding(document), found) == holding(document), (person, name)


def without_target(change):
    """The release did not say what a relation points at."""
    return re.sub(r"^(\w+ relation .*?\)) to .*", r"\1", change)


def test_every_history_has_the_steps_that_it_had(then, now):
    for person, own in then["people"].items():
        for name, steps in own["histories"].items():
            found = now["people"][person]["histories"][name]
            # An empty beginning may be shown as a step of its own.
            found = [x for x in found if x["revision"] or steps[-1:] == [x]]
            found = [x | {"changes": [*map(without_target, x["changes"])]} for x in found]
            assert is_third_reading(name, own) or as_far_as(steps, found) == steps, (person, name)


def test_people_agree_as_much_as_they_did(then, now):
    assert as_far_as(then["agreement"], now["agreement"]) == then["agreement"] != []


def test_suggestions_and_terminologies_are_still_there(release, upgraded):
    upgraded.run("export", "Posts", "suggested", "--suggestions")
    suggested = frozen(release, "suggested")
    today = files.read(upgraded.folder / "suggested")
    assert "\tMyalgia\n" in today["skipped.ann"]  # that release exported no suggested code
    for name in (x for x in today if x.endswith(".ann")):
        today[name] = "".join(x for x in today[name].splitlines(keepends=True) if x[0] != "N")
    assert as_far_as(suggested, today) == suggested
    assert "014" in upgraded.run("terminology", "search", "Terms", "itch").stdout


def test_json_lines_load_and_come_out_the_same(release, bench):
    assert bench.run("load", "New", release / "documents.jsonl").status == 0
    exported = bench.export("--all", "--format", "jsonl", project="New")
    assert (
        without_new_keys(exported["documents.jsonl"])
        == (release / "documents.jsonl").read_bytes().decode()
    )


@once
def test_a_model_file_suggests_what_it_did(release, bench):
    suggested = frozen(release, "suggested")
    bench.load({name: suggested[name] for name in ("row.txt", "skipped.txt")})
    bench.run("model", "P", "--import", release / "model.suture-model")
    bench.run("preannotate", "P")
    found = bench.export("--suggestions")
    assert found["row.ann"] == suggested["row.ann"] != ""
    assert found["skipped.ann"] == suggested["skipped.ann"]
