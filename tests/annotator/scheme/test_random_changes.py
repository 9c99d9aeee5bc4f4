"""Random edits, changes of the scheme and restores, after which work and history must agree."""

import os
import uuid
from random import Random

import pytest

from annotator.annotations.content import content_of
from annotator.annotations.replay import Replay
from tests.support.project import detail, remove

NAMES = ["Grade", "Level", "low", "high", "Theme", "a b", "症状"]


def random_change(scheme, random):
    """Return a request, which may well be refused."""
    project = scheme.bench.get("")
    kind = random.choice(["attributes", "attributes", "relations", "labels", "events"])
    if not project[kind]:
        return "post", f"{kind}/", {"name": "New", "label": "ADR", "labels": ["ADR"]}
    own, other = (random.choice(project[kind]) for _ in range(2))
    path, key, parts = scheme.path(kind, own.get("name") or own["label"]), "", []
    if kind == "events" and own["roles"]:
        path, key, parts = f"{path}roles/", "role", [x["name"] for x in own["roles"]]
    elif kind == "attributes" and random.random() < 0.5:
        path, key, parts = f"{path}values/", "value", [x["value"] for x in own["options"]]
    part = {key: random.choice(parts)} if key else {}
    into = random.choice(parts) if key else other.get("id")
    return random.choices(
        [
            ("patch", path, part | {"name": random.choice(NAMES)}),
            ("post", f"{path}merge/", part | {"into": into}),
            ("delete", f"{path}?{key}={part.get(key)}", None),
        ],
        [4, 2, 1],
    )[0]


def random_edit(scheme, random):
    document, types = scheme.bench.document("d"), scheme.bench.get("")["attributes"]
    id_ = random.choice([x["id"] for x in document["mentions"]] or ["T1"])
    operations = [remove(id_)]
    for type_ in types:
        value = random.choice([None, *(x["value"] for x in type_["options"])])
        operations.append(detail("attribute", id_, type_["name"], value))
    body = {"id": uuid.uuid4(), "revision": document["revision"]}
    return (
        "post",
        f"documents/{document['id']}/edits/",
        body | {"operations": [random.choice(operations)]},
    )


def types_of(bench):
    project = bench.get("")
    return [project[kind] for kind in ("labels", "attributes", "relations", "events")]


@pytest.mark.parametrize("seed", range(int(os.environ.get("SCHEMES", "2"))))
def test_the_history_leads_to_todays_work_and_no_restore_changes_the_scheme(bench, scheme, seed):
    random = Random(seed)
    bench.edit("d", detail("note", "T1", "", "seen"))
    for _ in range(14):
        method, path, body = random.choice([random_change, random_change, random_edit])(
            scheme, random
        )
        assert (
            getattr(bench.api, method)(f"{bench.url}/{path}", body, format="json").status_code < 500
        )
        work = bench.project.documents.get().annotation_sets.get(is_reference=True)
        now = content_of(work)
        replay = Replay(work, now.details)
        revisions = [step.revision for step in replay.steps()]
        assert len({x.key for x in now.details}) == work.detail_count
        assert set(replay.content.mentions) == set(now.mentions)
        assert set(replay.content.attached_details) == set(now.attached_details)
        if random.random() < 0.3:
            before = types_of(bench)
            scheme.restore(random.choice(revisions))
            assert types_of(bench) == before
    said = [x[1:] for x in scheme.said("attribute")]
    written = [x for x in bench.export("--all")["d.ann"].splitlines() if x.startswith("A")]
    assert len(written) == len(said)
