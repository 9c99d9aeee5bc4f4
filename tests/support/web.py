"""A running server's API, over HTTP, and the whole loop through it."""

import uuid

import requests

from tests.support import files
from tests.support.corpus import POSTS, ann_of, brat_files
from tests.support.project import add, decide, set_status
from tests.support.waiting import eventually

USERNAME, PASSWORD = "terminologist", "a-long-test-password"


class Web:
    def __init__(self, server):
        """Creates the first account, or logs in to it."""
        self.address = server.address
        self.session = requests.Session()
        self.session.trust_env = False
        form = self.session.get(server.link).url
        fields = dict.fromkeys(("password", "password1", "password2"), PASSWORD)
        self.session.post(form, fields | {"username": USERNAME}, headers=self._csrf())

    def _csrf(self):
        return {"X-CSRFToken": self.session.cookies["suture_csrf"]}

    def request(self, method, path, **options):
        url = f"{self.address}/api/v1/projects/{path}"
        response = self.session.request(method, url, headers=self._csrf(), timeout=60, **options)
        assert response.ok, response.text
        return response

    def get(self, path):
        return self.request("GET", path).json()

    def post(self, path, **body):
        return self.request("POST", path, json=body).json()

    def predictable(self, project, strategy="load_order", blind_percent=0):
        """No document is blind unasked, and nothing trains by itself."""
        queue = {"strategy": strategy, "blind_percent": blind_percent}
        self.request("PUT", f"{project}/learning/queue/", json=queue)
        triggers = {"after_documents": 0, "cron": "", "time_zone": "UTC"}
        self.request("PUT", f"{project}/learning/triggers/", json=triggers)

    def finished(self, project, job):
        def ended():
            now = self.get(f"{project}/jobs/{job['id']}/")
            return now["state"] not in ("queued", "running") and now

        return eventually(ended)

    def load(self, project, contents, **options):
        upload = f"{project}/uploads/{self.post(f'{project}/uploads/')['id']}"
        self.request("POST", f"{upload}/files/", files={"files": ("a.zip", files.zipped(contents))})
        job = self.finished(project, self.post(f"{upload}/load/", **options))
        assert job["state"] == "succeeded", job
        return self.get(f"{project}/jobs/{job['id']}/report/")

    def suggested(self, project, version):
        def ready():
            learning = self.get(f"{project}/learning/")
            assert not any(
                (learning[job] or {}).get("error") for job in ("training", "preannotation")
            )
            number = (learning["current"] or {}).get("number")
            # A version shows a moment before its job has ended.
            ended = learning["training"]["state"] == "succeeded"
            return ended and number == version and not learning["waiting_documents"] and learning

        return eventually(ready)


def run_the_loop(web):
    project = web.post("", name="Loop", labels=["Drug", "ADR"])["id"]
    web.predictable(project, "varied")
    web.load(project, brat_files(POSTS[2:]), accepted=True)
    report = web.load(project, {"a.txt": POSTS[0].text, "b.txt": POSTS[1].text, "x.ann": ""})
    assert [row["outcome"] for row in report["results"]] == ["refused", "loaded", "loaded"]
    web.post(f"{project}/learning/train/")
    assert web.suggested(project, version=1)["current"]["scores"]["all"]["f1"] > 90

    assert "unsure" in web.get(f"{project}/next/")["reason"]
    first = web.get(f"{project}/documents/?status=open")["results"][0]["id"]
    suggestions = web.get(f"{project}/documents/{first}/")["suggestions"]
    operations = [set_status("accepted")]
    for number, gold in enumerate(POSTS[0].mentions, start=1):
        assert [list(f) for f in gold.fragments] in [s["fragments"] for s in suggestions]
        operations += [add(f"T{number}", gold.label, *gold.fragments)]
        operations += [decide("accepted", gold.label, *gold.fragments)]
    edit = {"id": str(uuid.uuid4()), "revision": 0, "operations": operations}
    web.post(f"{project}/documents/{first}/edits/", **edit)

    posted = web.post(f"{project}/learning/predictions/", texts=[POSTS[0].text])
    assert posted["ann"] == ann_of(POSTS[0])

    web.post(f"{project}/learning/train/")
    current = web.suggested(project, version=2)["current"]
    assert current["training_documents"] + current["holdout_documents"] == len(POSTS) - 1
    assert web.get(f"{project}/documents/?status=open&page_size=5")["count"] == 1
    assert len(web.get(f"{project}/learning/progress/")["curve"]) == 2
    exported = files.unzipped(web.request("GET", f"{project}/export/").content)
    assert (exported["a.txt"], exported["a.ann"]) == (POSTS[0].text, ann_of(POSTS[0]))
    assert "b.txt" not in exported
    assert "[entities]\nDrug\nADR\n" in exported["annotation.conf"]
    return project
