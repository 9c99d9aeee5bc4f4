import io
import json
import zipfile
from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.accounts.models import User
from annotator.errors import UserError
from annotator.jobs.runner import run_job
from annotator.projects.services import create_project, find_project
from tests.support.corpus import POSTS, ann_of, brat_files


def rezipped(content, change):
    written = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(written, "w") as new:
        for name, data in change({name: old.read(name) for name in old.namelist()}).items():
            new.writestr(name, data, zipfile.ZIP_DEFLATED)
    return written.getvalue()


def edited(name, **settings):
    return lambda parts: parts | {name: json.dumps(json.loads(parts[name]) | settings)}


def uploaded(bench, content):
    upload = bench.post("uploads/").json()["id"]
    file = SimpleUploadedFile("my.suture-model", content)
    bench.api.post(f"{bench.url}/uploads/{upload}/files/", {"files": [file]}, format="multipart")
    answer = bench.post("learning/import/", {"upload": upload}).json()
    return run_job(answer["id"]) if "id" in answer else SimpleNamespace(error=answer["detail"])


def test_a_model_travels_to_other_projects_which_then_build_on_it(bench):
    bench.load(brat_files(POSTS[1:]), "--accepted", "--split", "train")
    bench.run("train", "P")
    label = bench.project.labels.get(name="Drug")
    bench.api.patch(f"{bench.url}/labels/{label.pk}/", {"name": "My drug"}, format="json")
    bench.run("model", "P", "--export", file := bench.fresh("p.suture-model"))
    for project, flags in (("A", ("--import", file)), ("B", ("--from", "P"))):
        assert "In use" in bench.run("model", project, *flags).text
        bench.load({"a.txt": POSTS[0].text}, project=project)
        bench.run("preannotate", project)
        suggested = bench.export("--suggestions", project=project)["a.ann"]
        assert suggested == ann_of(POSTS[0]).replace("Drug", "My_drug")

    bench.load(
        {"b.txt": "all day", "b.ann": "T1\tTime 0 7\tall day\n"},
        "--accepted",
        "--split",
        "train",
        project="B",
    )
    for _ in range(4):
        bench.run("train", "B", "--epochs", 1)
    versions = find_project("B").model_versions.order_by("number")
    assert [x.continued_from for x in versions] == [None, 1, 1, 1, 1]
    assert versions[0].folder.exists()
    assert "continued" not in bench.run("train", "B", "--afresh", "--epochs", 1).text

    content = b"".join(bench.api.get(f"{bench.url}/learning/versions/1/file/").streaming_content)
    by_finder = rezipped(content, lambda x: {f"m/{k}": v for k, v in x.items()} | {"../x": ""})
    assert uploaded(bench, by_finder).result == {"model_version": 2}
    for spoiled, cause in (
        (content[:-999], "damaged"),
        (content[:9000] + bytes(50) + content[9050:], "damaged"),
        (rezipped(content, lambda _: {"a.txt": "rash"}), "no model"),
        (rezipped(content, lambda x: x | {"head.safetensors": b"x"}), "can't be used"),
        (rezipped(content, edited("model.json", format=99)), "Upgrade Suture"),
        (rezipped(content, edited("model.json", labels=["a\nb"])), "list of labels"),
        (rezipped(content, edited("encoder/config.json", auto_map={})), "code of its own"),
    ):
        error = uploaded(bench, spoiled).error
        assert error.startswith("my.suture-model")
        assert cause in error
    assert (bench.project.model_versions.count(), bench.project.uploads.count()) == (2, 0)


def test_a_model_that_cannot_be_had_is_explained(bench):
    foreign = create_project(name="Theirs", creator=User.objects.create_user("colleague"))
    foreign.memberships.filter(user__username="terminologist").delete()
    assert bench.post("learning/import/", {"project": foreign.pk}).status_code == 404
    for flags, cause in ((("--from", "P"), "no model yet"), (("--import", "x"), "no file x")):
        with pytest.raises(UserError, match=cause):
            bench.run("model", "New", *flags)
