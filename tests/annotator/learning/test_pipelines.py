import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

import ml
from annotator.errors import UserError
from annotator.formats import spreadsheets
from annotator.jobs.kinds import GENERAL
from annotator.jobs.presence import announce
from annotator.learning import tasks
from annotator.learning.models import Parcel
from annotator.learning.suggestions import parcels
from annotator.pipeline.command import main
from tests.support import files
from tests.support.corpus import brat_files
from tests.support.linked_corpus import REPORTS, whole_ann_of

NEW = REPORTS[0]


def coded(example):
    return (
        whole_ann_of(example)
        + f"N1\tReference T3 T:{example.mentions[2].quote(example.text)}\tterm\n"
    )


def assert_whole(record):
    kinds = {(x["kind"], x["name"]) for x in record["details"] if 0 < x["confidence"] <= 1}
    assert kinds == {("attribute", "Negated"), ("attribute", "Severity"), ("relation", "Caused_by")}
    assert [x["label"] for x in record["mentions"]] == ["Drug", "Drug", "Reaction", "Reaction"]
    reaction = record["mentions"][2]
    assert (reaction["codes"][0]["code"], reaction["confidence"] > 0.5) == (reaction["text"], True)


def test_a_model_gives_whole_findings_from_its_file_and_on_a_worker(bench, capsys, monkeypatch):
    assert "no model yet" in bench.post("learning/predictions/", {"texts": ["a"]}).json()["detail"]
    bench.load(brat_files(REPORTS[1:], as_ann=coded), "--accepted", "--split", "train")
    bench.run("train", "P")
    for name, change in (("ADR", {"name": "Reaction"}), ("Drug", {"is_identifying": True})):
        label = bench.project.labels.get(name=name)
        bench.api.patch(f"{bench.url}/labels/{label.pk}/", change, format="json")
    file = bench.fresh("p.suture-model")
    assert "may retain" in bench.run("model", "P", "--export", file).text

    [found] = ml.load(file).predict([NEW.text])
    assert {x.detail.kind for x in found[2].details} == {"attribute", "relation", "code"}

    table = f'id,text,Ward,Patient name\na,"{NEW.text}",3,Ada\na,"{NEW.text}",3,Ada\n'
    given = files.write(bench.fresh("in"), {"t.csv": table, "bad.txt": b"\0\1\2", "a.txt": "Fine."})
    with pytest.raises(SystemExit, match="1"):
        main([str(file), str(given), "--out", str(out := bench.fresh("out.jsonl"))])
    assert "refused: in/bad.txt" in capsys.readouterr().err
    first, record = map(json.loads, out.read_text().splitlines())
    assert (first["name"], record["name"][:2], record["metadata"]) == ("a", "a-", {"Ward": "3"})
    assert_whole(record)
    assert "2 documents with" in bench.run("load", "Other", out, "--as-suggestions").text
    with pytest.raises(UserError, match="among what is read"):
        main([str(file), str(out), "--out", str(out)])

    alike = [files.write(bench.fresh("in"), {"n.txt": f"Post {x}"}) for x in range(4)]
    main([str(file), *map(str, alike), "--out", str(out := bench.fresh("out.jsonl"))])
    assert len({json.loads(x)["name"] for x in out.read_text().splitlines()}) == 4

    asked = {"texts": [NEW.text]}
    assert bench.post("learning/predictions/", asked).status_code == 503
    announce([GENERAL])
    stored, awaited = [], parcels._awaited

    def watching(*arguments):
        stored.append(awaited(*arguments))
        return stored[-1]

    def work(id_):
        tasks.answer_parcel(id_)
        connection.close()

    with ThreadPoolExecutor(1) as worker:
        monkeypatch.setattr(parcels, "_awaited", watching)
        monkeypatch.setattr(parcels, "publish", lambda _, id_, __: worker.submit(work, id_))
        assert_whole(json.loads(bench.post("learning/predictions/", asked).content))
        monkeypatch.setattr(spreadsheets, "TemporaryDirectory", None)
        book = bench.post("learning/predictions/", asked | {"format": "xlsx"}).content
    assert "Reaction" in str(files.unzipped(book))
    assert (len(stored), b"daily" in b"".join(stored), Parcel.objects.count()) == (6, False, 0)


def test_predicting_needs_no_data_folder(tmp_path):
    (file := tmp_path / "m.suture-model").write_text("not a model")
    arguments = ["predict", file, __file__, "--out", tmp_path / "o.csv"]
    command = [sys.executable, "-c", "from webapp.cli import main; main()", *arguments]
    done = subprocess.run(command, env={"HOME": tmp_path}, capture_output=True, text=True)
    assert done.stderr.startswith("m.suture-model: It is damaged, or no model file.")
    assert list(tmp_path.iterdir()) == [file]
