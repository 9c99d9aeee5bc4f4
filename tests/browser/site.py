"""One server for many tests, each of which makes a project of its own on it."""

import json
import sqlite3
import uuid
from contextlib import closing

from playwright.sync_api import expect

from tests.support import files

_REPORT = {"preset": "fast", "encoder": "none", "notice": "", "mentions": 1, "out_of_reach": 0}


class Site:
    def __init__(self, installation, web, page=None):
        self._database, self.web, self._page = installation.home / "suture.sqlite3", web, page
        cookies = web.session.cookies.items()
        if page:
            sent = [{"name": k, "value": v, "url": web.address} for k, v in cookies]
            page.context.add_cookies(sent)

    def project(self, contents, labels=("ADR", "Sign"), *, blind=False, **scheme):
        """In a `blind` one, nothing is suggested."""
        self.id = self.web.post("", name=f"P {uuid.uuid4().hex[:6]}", labels=labels, **scheme)["id"]
        self.home = f"{self.web.address}/projects/{self.id}"
        self.web.predictable(self.id, blind_percent=100 * blind)
        self.web.load(self.id, contents)
        if blind:
            with closing(sqlite3.connect(self._database, timeout=30)) as database, database:
                holding_out = "UPDATE corpus_document SET split = 'holdout' WHERE project_id = ?"
                database.execute(holding_out, [self.id])

    def id_of(self, name):
        documents = self.web.get(f"{self.id}/documents/?page_size=500")["results"]
        return next(found["id"] for found in documents if found["name"] == name)

    def address_of(self, name):
        return f"{self.home}/documents/{self.id_of(name)}"

    def open(self, name):
        self._page.goto("about:blank")
        self._page.goto(self.address_of(name))
        expect(self._page.locator(".words").first).to_be_visible()

    def annotate(self):
        """Opens the queue's first document, and waits until the next is fetched ahead."""
        self._page.goto(self.home)
        with self._page.expect_response("**/?ahead=true"):
            self._page.get_by_role("button", name="Annotate", exact=True).click()

    def ann(self, name):
        export = self.web.request("GET", f"{self.id}/export/?selection=all")
        return files.unzipped(export.content)[f"{name}.ann"]

    def status(self, name):
        return self.web.get(f"{self.id}/documents/{self.id_of(name)}/")["status"]

    def suggest(self, name, *suggestions):
        """Writes what a worker would, so that a test can choose the model's mistakes."""
        labels = {label["name"]: label["id"] for label in self.web.get(f"{self.id}/")["labels"]}
        ids = {"project": self.id, "document": self.id_of(name)}
        with closing(sqlite3.connect(self._database, timeout=30)) as database, database:
            database.execute(
                "INSERT OR IGNORE INTO learning_modelversion (id, project_id, number, folder_name, "
                "is_current, verdict, settings, report, snapshot, created_at) "
                "VALUES (:project, :project, 1, :project, 1, '', "
                "'{}', :report, :sets, '2026-01-01')",
                ids | {"report": json.dumps(_REPORT), "sets": '{"train": [], "holdout": []}'},
            )
            database.execute(
                "INSERT OR IGNORE INTO learning_preannotation (document_id, model_version_id) "
                "SELECT id, :project FROM corpus_document WHERE project_id = :project",
                ids,
            )
            database.execute(
                "DELETE FROM learning_suggestion WHERE preannotation_id = :document", ids
            )
            for one in suggestions:
                readings = one.get("alternatives", [])
                alternatives = [[(labels[x["label"]], x["fragments"]) for x in y] for y in readings]
                database.execute(
                    "INSERT INTO learning_suggestion (preannotation_id, label_id, fragments, "
                    "confidence, alternatives) VALUES (?, ?, ?, ?, ?)",
                    (
                        ids["document"],
                        labels[one["label"]],
                        json.dumps(one["fragments"]),
                        one.get("confidence", 0.8),
                        json.dumps(alternatives),
                    ),
                )

    def dispute(self, name, mention):
        """Writes what a second look would, if it found that this mention should not be there."""
        annotated = json.dumps([[mention["label"], mention["fragments"]]])
        with closing(sqlite3.connect(self._database, timeout=30)) as database, database:
            database.execute(
                "INSERT INTO learning_labelerror (annotation_set_id, strength, annotated, "
                "proposed, neighbours, is_dismissed) "
                "SELECT id, 1, ?, '[]', 0, 0 FROM editing_annotationset WHERE document_id = ?",
                (annotated, self.id_of(name)),
            )
