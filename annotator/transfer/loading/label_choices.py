"""Which of the project's labels the labels in a load's files become.

A label that is read as another becomes one of its former names, as after a merge. So .conf files
follow it, and later loads do too, and say so.
"""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from annotator.corpus.models import Label, Outcome, Project, by_any_name
from annotator.errors import UserError
from annotator.formats.brat.conf_reader import scheme_in
from annotator.formats.records import Configuration, Incoming, ReadItem
from annotator.projects.labels import add_labels
from annotator.projects.naming import find, namesake, underscored
from annotator.transfer.loading.report import Report
from annotator.wording import count


class LabelChoices:
    def __init__(self, project: Project, chosen: Mapping[str, str]) -> None:
        """`chosen` has the project's label for a word in the files, or that word for a new one."""
        self._project, self._chosen = project, dict(chosen)
        labels = list(project.labels.all())
        self._present = {x: y for y in labels for x in (y.name, y.spelling, underscored(y.name))}
        self._before = by_any_name(labels)
        self._uses: Counter[str] = Counter()
        for word, name in chosen.items():
            if (own := self._present.get(word)) and own is not self._present.get(name):
                raise UserError(f"“{word}” is a label of this project. Merge it in Settings.")
            if name != word and name not in self._present:
                raise UserError(f"This project has no label “{name}”.")

    def store(self) -> None:
        """The caller holds the project's lock."""
        for word, name in self._chosen.items():
            labels = list(self._project.labels.all())
            if word == name:
                add_labels(project=self._project, names=[word])
            elif (heir := namesake(labels, self._present[name].name)) != find(labels, word):
                for label in labels:
                    former = [x for x in label.former_names if x != word]
                    former += [word] if label == heir else []
                    if former != label.former_names:
                        Label.objects.filter(pk=label.pk).update(former_names=former)

    def note(self, item: ReadItem) -> None:
        if isinstance(item, Configuration):
            self._uses.update({x.name: 0 for x in scheme_in(item).labels})
        elif isinstance(item, Incoming) and item.annotations:
            self._uses.update(x.label for x in item.annotations.mentions)

    def tell(self, report: Report) -> None:
        """Of the words that are no present name of a label."""
        choices: list[dict[str, Any]] = []
        for word, uses in self._uses.items():
            if word in self._present or underscored(word) in self._present:
                continue
            earlier = self._before.get(word) or self._before.get(underscored(word))
            name = self._chosen.get(word, earlier.name if earlier else word)
            if name == word and not earlier and word not in (*report.labels, *self._chosen):
                continue  # none of its documents was loaded
            choices.append({"name": word, "mentions": uses, "becomes": name})
            if name == word:
                report.labels[word] = None
                continue
            report.labels.pop(word, None)
            if uses and word not in self._chosen:
                report.add(
                    Outcome.REPAIRED,
                    f"The label “{word}”",
                    f"It is a former name of “{name}”, and read as that: {count(uses, 'mention')}. "
                    "To keep it apart, make it a new label (on the command line, with --label-as).",
                )
        report.label_choices = choices
        for word in sorted(self._chosen.keys() - self._uses.keys()):
            report.add(Outcome.SKIPPED, "--label-as", f"No file has the label “{word}”.")
