"""A data folder's only project, over HTTP, as a script with a token has it."""

import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import requests

from benchmarks.harness import COMMAND, environment_for, suture

_TOKEN = """from annotator.accounts.tokens import create_token
user = User.objects.get_or_create(username="benchmark")[0]
Membership.objects.get_or_create(project_id=1, user=user, role="manager")
print(create_token(user=user, name="benchmark"))"""


class Served:
    def __init__(self, address: str, token: str) -> None:
        self._url, self._session = f"{address}/api/v1/projects/1/", requests.Session()
        self._session.trust_env = False
        self._session.headers["Authorization"] = f"Bearer {token}"

    def send(self, path: str, body: Any = None, method: str = "") -> requests.Response:
        method = method or ("GET" if body is None else "POST")
        response = self._session.request(method, self._url + path, json=body, timeout=600)
        if not response.ok:
            raise SystemExit(f"{path} answered {response.status_code}: {response.text[:500]}")
        return response

    def label(self, name: str) -> int:
        return next(int(x["id"]) for x in self.send("").json()["labels"] if x["name"] == name)


@contextmanager
def served(home: Path) -> Iterator[Served]:
    token = suture(home, "shell", "--command", _TOKEN).output.split()[-1]
    serve = [COMMAND, "serve", "--port=0", "--no-workers"]
    with subprocess.Popen(
        serve, env=environment_for(home), stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            assert server.stdout
            addresses = (re.search(r"http://127[0-9.:]+", line) for line in server.stdout)
            yield Served(next(filter(None, addresses))[0], token)
        finally:
            server.terminate()
