"""The labels that a load keeps. One that misses its mentions would make false true negatives."""

from collections.abc import Iterable, Sequence

from annotator.annotations.models import Mention
from annotator.corpus.models import Project
from annotator.errors import UserError
from annotator.formats.brat.conf_reader import declared_labels
from annotator.formats.columns import plain
from annotator.formats.records import Configuration, Incoming, ReadItem
from annotator.projects.naming import typed_name

_LABELS_SHOWN = 20


def labels_to_keep(
    project: Project, typed: Sequence[str], items: Iterable[ReadItem]
) -> frozenset[str]:
    """As files may spell them. `items` are read only until each label has been met."""
    wanted = {typed_name(name) for name in typed}
    former = {old: name for old, name in project.renamed_labels().items() if old not in wanted}
    missing, others = set(wanted), set()
    for item in items:
        found = {former.get(name, name) for name in _labels_in(item)}
        missing -= found
        others |= found - wanted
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
    return frozenset(wanted | {old for old, name in former.items() if name in wanted})


def _labels_in(item: ReadItem) -> Iterable[str]:
    if isinstance(item, Configuration):
        return declared_labels({item.file_name: item.text})
    if isinstance(item, Incoming) and item.annotations:
        return (mention.label for mention in item.annotations.mentions)
    return ()
