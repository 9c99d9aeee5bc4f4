"""Whether a code lies within a branch, in a release's file or on a server."""

import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import lru_cache

from annotator.errors import UserError
from annotator.terminology.concepts import Node
from annotator.terminology.expressions import focus_of
from annotator.terminology.models import Terminology
from ml.mentions import NO_CONCEPT

_SECONDS = 10.0  # for which a server is asked about one concept after another
_NOWHERE = Node("", (), is_active=False)


class Hierarchy:
    """For one request. Its methods raise UserError if the file or the server can't tell."""

    def __init__(self, terminology: Terminology) -> None:
        self._terminology, self._waited = terminology, 0.0

    def is_within(self, code: str, roots: Collection[str]) -> bool:
        """Whether the concept is one of the roots, or below one."""
        seen, waiting = {code}, [code]
        while waiting and seen.isdisjoint(roots):
            unseen = [x for x in self._place(waiting.pop()).parents if x not in seen]
            seen.update(unseen)
            waiting += unseen
        return not seen.isdisjoint(roots)

    def above(self, codes: Iterable[str]) -> dict[str, Node]:
        """These concepts and their ancestors. What a server has told is kept for the next try."""
        found, waiting = {}, list(codes)
        while waiting:
            if (code := waiting.pop()) not in found:
                found[code] = self._place(code)
                waiting += found[code].parents
        return {code: node for code, node in found.items() if node is not _NOWHERE}

    def is_outside(self, code: str, branch: str) -> bool:
        """An expression is where its focus is. A retired or unknown concept is nowhere."""
        if not branch or code == NO_CONCEPT or not self._place(branch).is_active:
            return False
        return any(
            self._is_placed(x, branch) and not self.is_within(x, [branch]) for x in focus_of(code)
        )

    def known_outside(self, codes: Iterable[str], branch: str) -> set[str]:
        """Those that are outside the branch, as far as can be told now. It does not raise."""
        found = set()
        for code in codes:
            try:
                if self.is_outside(code, branch):
                    found.add(code)
            except UserError:
                break
        return found

    def _is_placed(self, code: str, branch: str) -> bool:
        """A server need not name parents."""
        place = self._place(code)
        is_told = not self._terminology.url or place.parents or self._place(branch).parents
        return place.is_active and bool(is_told)

    def _place(self, code: str) -> Node:
        with self.patience():
            return _place_of(self._terminology, self._terminology.loaded_at, code)

    @contextmanager
    def patience(self) -> Iterator[None]:
        """Around a look-up. It raises once a server has taken too long over the earlier ones."""
        terminology, began = self._terminology, time.monotonic()
        if terminology.url and self._waited > _SECONDS:
            raise UserError(f"The server of {terminology.name} is slow to answer. Try again.")
        try:
            yield
        finally:
            self._waited += time.monotonic() - began


@lru_cache(maxsize=20_000)
def _place_of(terminology: Terminology, _loaded_at: datetime, code: str) -> Node:
    if concept := terminology.source.describe(code):
        return Node(concept.term, [x.code for x in concept.parents], concept.active)
    return _NOWHERE
