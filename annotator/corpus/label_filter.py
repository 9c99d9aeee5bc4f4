"""The labels that a load keeps. One that misses its mentions would make false true negatives."""

from collections.abc import Iterable, Sequence

from annotator.corpus.labels import typed_name
from annotator.corpus.models import Project
from annotator.editing.models import Mention
from annotator.errors import UserError
from annotator.formats.brat.conf_reading import declared_labels
from annotator.formats.columns import plain
from annotator.formats.records import Configuration, Finding, Incoming

_LABELS_SHOWN = 20


def labels_to_keep(
    project: Project, typed: Sequence[str], findings: Iterable[Finding]
) -> frozenset[str]:
    """As files may spell them. `findings` are read only until each label has been met."""
    wanted = {typed_name(name) for name in typed}
    former = {old: name for old, name in project.renamed_labels().items() if old not in wanted}
    missing, others = set(wanted), set()
    for finding in findings:
        found = {former.get(name, name) for name in _labels_in(finding)}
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


def _labels_in(finding: Finding) -> Iterable[str]:
    if isinstance(finding, Configuration):
        return declared_labels({finding.file_name: finding.text})
    if isinstance(finding, Incoming) and finding.annotations:
        return (mention.label for mention in finding.annotations.mentions)
    return ()
