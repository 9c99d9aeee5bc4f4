"""What each person can get out of a running installation: documents, histories and exports."""

import requests

from tests.support import files

PASSWORD = "a-long-test-password"
_OF_A_DOCUMENT = (
    "text", "split", "metadata", "status", "skip_reason", "revision", "work", "whose", "annotator",
    "is_reference", "is_disputed", "next_number", "mentions", "details", "links", "decisions",
    "references",
)  # fmt: skip


class Person:
    """Someone who has logged in with their password."""

    def __init__(self, address, username):
        self.address, self.session = address, requests.Session()
        self.session.trust_env = False
        self.submit(f"{address}/login/", username=username, password=PASSWORD)

    def submit(self, url, **fields):
        self.session.get(url)
        return self.session.post(url, fields, headers=self._csrf())

    def _csrf(self):
        return {"X-CSRFToken": self.session.cookies["suture_csrf"]}

    def request(self, method, path, **options):
        url = f"{self.address}/api/v1/{path}"
        response = self.session.request(method, url, headers=self._csrf(), timeout=60, **options)
        assert response.ok, response.text
        return response

    def get(self, path, **query):
        return self.request("GET", path, params=query).json()

    def post(self, path, **body):
        response = self.request("POST", path, json=body)
        return response.json() if response.content else None

    def document_ids(self, project):
        listed = self.get(f"projects/{project}/documents/", page_size=500)["results"]
        return {document["name"]: document["id"] for document in listed}

    def exports(self, project, **query):
        """By format and selection, the files of each export."""
        found = {}
        for kind in ("brat", "jsonl", "csv"):
            for selection in ("accepted", "all"):
                asked = query | {"format": kind, "selection": selection}
                content = self.request("GET", f"projects/{project}/export/", params=asked).content
                held = files.unzipped(content) if kind == "brat" else {kind: content.decode()}
                found[f"{kind} {selection}"] = held
        return found


def observe(address, project, usernames):
    """The first of `usernames` manages the project."""
    people = {name: Person(address, name) for name in usernames}
    manager = people[usernames[0]]
    seen = {"reference": manager.exports(project), "people": {}}
    for username, person in people.items():
        own = {"exports": person.exports(project, annotator=person.get("me/")["id"])}
        own |= {"documents": {}, "histories": {}}
        for name, id_ in manager.document_ids(project).items():
            document = person.get(path := f"projects/{project}/documents/{id_}/")
            own["documents"][name] = {
                key: document[key] for key in _OF_A_DOCUMENT if key in document
            }
            own["histories"][name] = person.get(f"{path}history/", page_size=500)["results"]
        seen["people"][username] = own
    seen["agreement"] = manager.get(f"projects/{project}/agreement/")
    return seen
