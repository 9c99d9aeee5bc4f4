"""The labels that a load keeps. One that misses its mentions would make false true negatives."""

from collections.abc import Iterable, Sequence

from annotator.annotations.models import Mention
from annotator.corpus.models import Project, by_any_name
from annotator.errors import UserError
from annotator.formats.brat.conf_reader import scheme_in
from annotator.formats.columns import plain
from annotator.formats.records import Configuration, Incoming, ReadItem
from annotator.projects.naming import typed_name, underscored

_LABELS_SHOWN = 20


def labels_to_keep(
    project: Project, typed: Sequence[str], items: Iterable[ReadItem]
) -> frozenset[str]:
    """As files may spell them. `items` are read only until each label has been met."""
    labels = by_any_name(list(project.labels.all()))

    def todays(word: str) -> str:
        label = labels.get(word) or labels.get(underscored(word))
        return label.name if label else spelled.get(underscored(word), word)

    spelled = {underscored(name): name for name in map(typed_name, typed)}
    # A name that is only a label's former one is taken from it, and so means a new label.
    present = {x.name: x.name for x in labels.values()} | {
        x.spelling: x.name for x in labels.values()
    }
    wanted = {present.get(x) or present.get(word) or x for word, x in spelled.items()}
    labels = {word: x for word, x in labels.items() if word not in wanted}
    missing, others, words = set(wanted), set(), {*wanted, *spelled, *spelled.values()}
    words |= {word for word, label in labels.items() if label.name in wanted}
    for item in items:
        found = {word: todays(word) for word in set(_labels_in(item))}
        words |= {word for word, name in found.items() if name in wanted}
        missing.difference_update(found.values())
        others |= set(found.values()) - wanted
        if not missing:
            break
    mentions = Mention.objects.filter(label__project=project)
    unknown = {name for name in missing if not mentions.filter(label__name=name).exists()}
    misspelt = {name for name in missing if plain(name) in map(plain, others)}
    if others and (misspelt or unknown == wanted):
        listed = ", ".join(sorted(others)[:_LABELS_SHOWN])
        raise UserError(
            f"No file has the label “{min(misspelt or unknown)}”, so nothing is loaded. "
            f"They have {listed}{', …' if len(others) > _LABELS_SHOWN else '.'}"
        )
    return frozenset(words)


def _labels_in(item: ReadItem) -> Iterable[str]:
    if isinstance(item, Configuration):
        return (label.name for label in scheme_in(item).labels)
    if isinstance(item, Incoming) and item.annotations:
        return (mention.label for mention in item.annotations.mentions)
    return ()
