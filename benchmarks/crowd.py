"""Scripted annotators who send what the editor sends, each in a thread."""

import random
import re
import threading
import time
import uuid
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from benchmarks.site import Login

EDITS_PER_DOCUMENT = 10  # the last one accepts it


class Annotator(threading.Thread):
    def __init__(self, login: Login, seed: int, *, pause: float, insists: bool) -> None:
        super().__init__()
        self.login, self._pause, self._rng = login, pause, random.Random(seed)
        self._send = login.insist if insists else login.send
        self.stopping = threading.Event()
        self.times: dict[str, list[tuple[float, float]]] = defaultdict(list)  # when, how long
        self.errors: list[str] = []
        # By document, the edits that were acknowledged, each with the mention that it added.
        self.saved: dict[int, list[tuple[str, Any]]] = defaultdict(list)

    def _ask(self, kind: str, path: str, body: object = None) -> Any:
        started = time.monotonic()
        status, answer = self._send(path, body)
        self.times[kind].append((started, time.monotonic() - started))
        if status == 200:
            return answer
        self.errors.append(f"{kind}: {status} {answer}")
        return None

    def _next(self, after: int) -> Any:
        chosen = self._ask("next", f"next/?after={after}")
        pk = chosen and chosen["document"]  # None once all are done
        return pk and self._ask("open", f"documents/{pk}/")

    def run(self) -> None:
        self.stopping.wait(self._rng.uniform(0, self._pause * EDITS_PER_DOCUMENT))
        ahead, due = None, time.monotonic()
        while not self.stopping.is_set():
            # As in the editor, it was fetched ahead, and is fetched again once it is in view.
            document = self._ask("open", f"documents/{ahead['id']}/") if ahead else self._next(0)
            ahead = document and self._next(document["id"])
            for number, operations in enumerate(self._edits(document) if document else []):
                due = max(due + self._pause, time.monotonic())
                if self.stopping.wait(due - time.monotonic()):
                    return
                edit = {"id": str(uuid.uuid4()), "revision": document["revision"] + number}
                edit["work"] = document["work"]
                if not self._ask(
                    "save", f"documents/{document['id']}/edits/", edit | {"operations": operations}
                ):
                    break
                added = operations[0].get("fragments")
                self.saved[document["id"]].append((edit["id"], added))
            self.stopping.wait(0 if document else self._pause)

    def _edits(self, document: Any) -> Iterator[list[dict[str, Any]]]:
        words = [
            {"label": "ADR", "fragments": [list(x.span())]}
            for x in re.finditer(r"\w+", document["text"])
        ]
        spans = [{x: one[x] for x in ("label", "fragments")} for one in document["suggestions"]]
        for number, span in enumerate([*spans, *words][: EDITS_PER_DOCUMENT - 1]):
            add = {"kind": "add", "id": f"T{document['next_number'] + number}", **span}
            yield [add, {"kind": "decide", "verdict": "accepted", **span}][: 1 + (span in spans)]
        yield [{"kind": "set_status", "status": "accepted"}]


@contextmanager
def working(logins: Sequence[Login], *, pause: float, insists: bool) -> Iterator[list[Annotator]]:
    crowd = [
        Annotator(login, seed, pause=pause, insists=insists) for seed, login in enumerate(logins)
    ]
    for annotator in crowd:
        annotator.start()
    try:
        yield crowd
    finally:
        for annotator in crowd:
            annotator.stopping.set()
        for annotator in crowd:
            annotator.join()
