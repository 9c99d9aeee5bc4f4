"""An annotator who takes what a project's queue gives, and answers from gold.

It makes the editor's requests, to the API in this process.
"""

import uuid
from collections.abc import Mapping
from typing import Any

from django.test import Client

import ml
from annotator.accounts.models import User
from annotator.corpus.models import Document, Project
from ml.mentions import as_fragments
from ml.scoring import distinct


class SimulatedAnnotator:
    def __init__(self, project: Project, gold: Mapping[str, ml.Example]) -> None:
        """`gold` is by the documents' names."""
        self._project, self._gold = project, gold
        self._user = User.objects.create_user("simulated")
        project.memberships.create(user=self._user, role="annotator")
        self._client = Client(SERVER_NAME="localhost")
        self._next: int | None = None
        self.accepted: list[Document] = []

    def accept_next(self) -> None:
        """Draw the gold mentions, and reject the suggestions that touch none of them.

        Like the editor, it fetches the following document while this one is still open.
        """
        self._client.force_login(self._user)  # a training may outlast an idle session
        pk = self._next or self._request("next/")["document"]
        assert pk, "The project has no document left."
        document = self._request(f"documents/{pk}/")
        self._next = self._request(f"next/?after={pk}")["document"]
        if self._next:
            self._request(f"documents/{self._next}/?ahead=true")
        gold = sorted(distinct(document["text"], self._gold[document["name"]].mentions))
        marked = frozenset[int]().union(*(mention.characters for mention in gold))
        shown = (
            ml.Mention(x["label"], as_fragments(x["fragments"])) for x in document["suggestions"]
        )
        wrong = [mention for mention in shown if not mention.characters & marked]
        operations = [
            *(_operation("add", x, id=f"T{n}") for n, x in enumerate(gold, start=1)),
            *(_operation("decide", x, verdict="rejected") for x in wrong),
            {"kind": "set_status", "status": "accepted"},
        ]
        edit = {"id": uuid.uuid4(), "revision": document["revision"], "operations": operations}
        self._request(f"documents/{pk}/edits/", edit)
        self.accepted.append(self._project.documents.get(pk=pk))

    def _request(self, path: str, body: dict[str, Any] | None = None) -> Any:
        url, client = f"/api/v1/projects/{self._project.pk}/{path}", self._client
        response = client.post(url, body, "application/json") if body else client.get(url)
        assert response.status_code == 200, f"{path}: {response.content!r}"
        return response.json()


def _operation(kind: str, mention: ml.Mention, **fields: str) -> dict[str, Any]:
    return {"kind": kind, "label": mention.label, "fragments": mention.fragments, **fields}
