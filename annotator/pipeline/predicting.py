"""Reading documents, and handing them on with a model's suggestions, some at a time."""

import hashlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import ml
from annotator.formats.columns import plain
from annotator.formats.identifiers import holds_identifiers, is_identifier
from annotator.formats.predicted import predicted_document
from annotator.formats.records import FormatError, Incoming, Outgoing, ReadItem, Remark
from annotator.formats.scheme import (
    AttributeSpec,
    LabelSpec,
    RelationSpec,
    RoleSpec,
    Scheme,
    ValueSpec,
)
from annotator.formats.scheme_file import scheme_from_json
from annotator.formats.spelling import spelling_for

_BATCH_CHARACTERS, _BATCH_DOCUMENTS = 200_000, 1000
_ANY = ["<ANY>"]
_PLAIN_SENTENCE = "I had muscle pain and fatigue."


@dataclass
class Prediction:
    model: ml.Model
    tell: Callable[[str, str, str], None]  # an outcome, where, and why
    keep_columns: Collection[str] = ()
    on_progress: Callable[[], None] = lambda: None
    counts: Counter[str] = field(default_factory=Counter)
    _records: set[int] = field(default_factory=set)
    _names: set[str] = field(default_factory=set)

    def metadata_of(self, document: Incoming) -> dict[str, str]:
        """Without the columns that may identify a person, unless they are chosen."""
        chosen = {*map(plain, self.keep_columns), *map(plain, document.chosen_columns)}
        return {
            key: value
            for key, value in document.metadata.items()
            if plain(key) in chosen or not (is_identifier(key) or holds_identifiers(value))
        }

    def documents(self, items: Iterable[ReadItem]) -> Iterator[Outgoing]:
        batch: list[Incoming] = []
        characters = 0
        for item in items:
            if isinstance(item, FormatError):
                self._pass_over(item.where, item.cause)
            elif isinstance(item, Remark):
                self.tell(*item)
            elif isinstance(item, Incoming) and self._is_repeated(item):
                self.tell("skipped", item.where, "Its name and its text have come already.")
            elif isinstance(item, Incoming):
                batch.append(item)
                characters += len(item.text)
                if characters > _BATCH_CHARACTERS or len(batch) == _BATCH_DOCUMENTS:
                    yield from self._predicted(batch)
                    batch, characters = [], 0
        yield from self._predicted(batch)

    def _is_repeated(self, document: Incoming) -> bool:
        """Other tools export a record for each annotator."""
        if not document.table:
            return False
        record = hash((document.name, document.text))
        is_known = record in self._records
        self._records.add(record)
        return is_known

    def _predicted(self, batch: Sequence[Incoming]) -> Iterator[Outgoing]:
        try:
            found = self.model.predict([x.text for x in batch]) if batch else []
        except Exception as error:  # torch and the tokenizers have no one class of error
            self.model.predict([_PLAIN_SENTENCE])  # which raises if the model is at fault
            if len(batch) == 1:
                self._pass_over(batch[0].where, f"The model failed on it ({type(error).__name__}).")
            else:
                yield from self._predicted(batch[: len(batch) // 2])
                yield from self._predicted(batch[len(batch) // 2 :])
            return
        releases = self.model.project.releases if self.model.project else {}
        for document, suggestions in zip(batch, found, strict=True):
            for remark in (x for x in document.remarks if x.outcome != "loaded"):
                self.tell(*remark)
            self.counts.update(documents=1, mentions=len(suggestions))
            made = predicted_document(self._name_of(document), document.text, suggestions, releases)
            yield made._replace(metadata=self.metadata_of(document))
        self.on_progress()

    def _name_of(self, document: Incoming) -> str:
        name = document.name
        if name in self._names:
            stem = name = f"{name}-{hashlib.sha256(document.where.encode()).hexdigest()[:8]}"
            if name in self._names:
                name = next(x for n in count(2) if (x := f"{stem}-{n}") not in self._names)
            self.tell("repaired", document.where, f"Its name is taken, so it is called {name}.")
        self._names.add(name)
        return name

    def _pass_over(self, where: str, cause: str) -> None:
        self.counts["refused"] += 1
        self.tell("refused", where, cause)


def scheme_of(model: ml.Model, where: str) -> Scheme:
    """That of its project, or else what the model itself knows."""
    if model.project:
        return scheme_from_json(model.project.scheme, where)
    known = [*model.heads.attributes, *model.heads.links] if model.heads else []
    taken = set(model.labels)

    def named(name: str) -> dict[str, Any]:
        taken.add(spelling := spelling_for(name, taken) if name else "")
        return {"name": name, "spelling": spelling}

    def names(kind: str, label: str = "") -> dict[str, None]:
        own = (x for x in known if x.answer.kind == kind and label in ("", *x.sources))
        return dict.fromkeys(x.answer.name for x in own)

    def label(name: str) -> LabelSpec:
        roles = [
            RoleSpec(**named(x), takes=_ANY, is_repeated=True) for x in names("argument", name)
        ]
        return LabelSpec(**named(name), is_event=bool(roles), roles=roles)

    def attribute(name: str) -> AttributeSpec:
        values = (x.answer.value for x in known if x.answer.type == ("attribute", name))
        specs = [ValueSpec(**named(x)) for x in values]
        return AttributeSpec(**named(name), applies_to=_ANY, values=specs)

    return Scheme(
        labels=list(map(label, dict.fromkeys(model.labels))),
        attributes=list(map(attribute, names("attribute"))),
        relations=[RelationSpec(**named(x), sources=_ANY, targets=_ANY) for x in names("relation")],
    )
