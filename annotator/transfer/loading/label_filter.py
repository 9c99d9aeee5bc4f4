"""The labels that a load keeps. One that misses its mentions would make false true negatives."""

from collections.abc import Iterable, Sequence

from annotator.annotations.models import Mention
from annotator.corpus.models import Project, by_any_name
from annotator.errors import UserError
from annotator.formats.brat.conf_reader import scheme_in
from annotator.formats.columns import plain
from annotator.formats.records import Configuration, Incoming, ReadItem
from annotator.projects.labels import add_labels
from annotator.projects.naming import typed_name, underscored

_LABELS_SHOWN = 20


class LabelFilter:
    def __init__(self, project: Project, typed: Sequence[str]) -> None:
        """A label may be typed as brat spells it. One's former name means a new label."""
        self._project, labels = project, list(project.labels.all())
        present = {word: x.name for x in labels for word in (x.spelling, underscored(x.name))}
        self._wanted = [present.get(underscored(x), x) for x in map(typed_name, typed)]
        self._names = {word: x.name for word, x in by_any_name(labels).items()}
        self._names |= {word: x for x in self._wanted for word in (underscored(x), x)}
        self._new = set(self._wanted) - set(present.values())
        self._from_brat: set[str] = set()  # the words that an .ann or a .conf has as they are
        # As files may call them.
        self.words = {word for word, name in self._names.items() if name in self._wanted}

    def check(self, items: Iterable[ReadItem]) -> None:
        """Raise UserError if one seems misspelt. `items` are read only until each has been met."""
        missing, others = set(self._wanted), set()
        for item in items:
            for word, is_typed in _labels_in(item).items():
                name = self._names.get(word) or self._names.get(underscored(word), word)
                if name in self._wanted:
                    self.words.add(word)
                    self._from_brat.update(() if is_typed else [word])
                    missing.discard(name)
                else:
                    others.add(name)
            if not missing:
                break
        mentions = Mention.objects.filter(label__project=self._project)
        unknown = {name for name in missing if not mentions.filter(label__name=name).exists()}
        misspelt = {name for name in missing if plain(name) in map(plain, others)}
        if others and (misspelt or unknown == set(self._wanted)):
            listed = ", ".join(sorted(others)[:_LABELS_SHOWN])
            raise UserError(
                f"No file has the label “{min(misspelt or unknown)}”, so nothing is loaded. "
                f"They have {listed}{', …' if len(others) > _LABELS_SHOWN else '.'}"
            )

    def add_labels(self) -> None:
        """In the order in which they were typed. One from brat's files keeps their spelling."""
        add_labels(project=self._project, names=self._wanted)
        self._project.labels.filter(name__in=self._new & self._from_brat).update(spelling="")


def _labels_in(item: ReadItem) -> dict[str, bool]:
    """Each with whether it is a typed name, which brat's files spell otherwise."""
    if isinstance(item, Configuration):
        typed = {x.name for x in item.described.labels if x.spelling} if item.described else ()
        return {x.name: x.name in typed for x in scheme_in(item).labels}
    if isinstance(item, Incoming) and (read := item.annotations):
        return {x: x in read.typed_names for x in {mention.label for mention in read.mentions}}
    return {}
