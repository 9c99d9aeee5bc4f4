"""Names for the rows of a table that has none of its own.

A row is named for its place, as `notes/3`, but a place says nothing once the sheet has been sorted
or added to. So a row that was loaded from a file of that name before is known by its text.
"""

from collections import defaultdict

from annotator.corpus.models import Project


class RowNames:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._unmatched: dict[str, dict[str, list[str]]] = {}  # by folder and text hash
        self._taken: set[str] = set()

    def name_for(self, numbered: str, text_hash: str) -> str:
        folder = numbered.rpartition("/")[0] + "/"
        if folder not in self._unmatched:
            self._unmatched[folder] = defaultdict(list)
            stored = self._project.documents.filter(name__startswith=folder).order_by("-id")
            for name, known_hash in stored.values_list("name", "text_hash"):
                if name.startswith(folder):  # SQLite's LIKE ignores case
                    self._unmatched[folder][known_hash].append(name)
                    self._taken.add(name)
        if earlier := self._unmatched[folder].get(text_hash):
            return earlier.pop()
        name = f"{numbered}-{text_hash[:8]}" if numbered in self._taken else numbered
        self._taken.add(name)
        return name
