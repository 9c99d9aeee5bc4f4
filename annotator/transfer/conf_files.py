"""Taking brat's .conf files, and Suture's own file of the scheme, into a project."""

from collections.abc import Collection, Mapping

from django.db import transaction

from annotator.corpus.models import Label, Project, by_any_name
from annotator.formats.brat.conf_reader import declared_short_names, declared_styles, scheme_in
from annotator.formats.brat.conf_syntax import merged
from annotator.formats.records import Configuration
from annotator.formats.renaming import Renaming, from_brat
from annotator.formats.scheme import Spec, by_word
from annotator.formats.scheme_file import SCHEME_FILE
from annotator.projects.description import scheme_of
from annotator.transfer.scheme_loading import adopt


@transaction.atomic
def configure(project: Project, conf: Configuration, only: Collection[str] | None) -> None:
    """Where two files say different things, the first stands. A .conf's text is kept for export."""
    project.lock()
    project.refresh_from_db()
    files, labels = project.conf_files, set(project.labels.values_list("id", flat=True))
    kept = files.get(conf.file_name, "")
    is_own = conf.described is not None  # an export's .conf only repeats its scheme
    adopt(
        project,
        scheme_in(conf, besides=kept),
        styles=declared_styles(files),
        only=only,
        declares=conf.file_name == SCHEME_FILE or not is_own,
    )
    if conf.file_name == SCHEME_FILE:
        return
    if not is_own:
        give_short_names(project.labels.exclude(pk__in=labels), files)
    _restyle(project, conf, kept)
    scheme = scheme_of(project)
    parts: dict[str, Spec] = by_word([*scheme.attributes, *scheme.relations, *scheme.labels])
    text = merged(kept, conf.text, lambda word: parts[word].name if word in parts else word)
    project.conf_files = {**files, conf.file_name: text}
    project.save(update_fields=["conf_files"])


def give_short_names(labels: Collection[Label], files: Mapping[str, str]) -> None:
    """To new labels, from the visual.conf that came before them."""
    short_names = declared_short_names(files)
    for label in labels if short_names else ():
        if label.name in short_names:
            label.short_name = short_names[label.name]
            label.save(update_fields=["short_name"])


def _restyle(project: Project, conf: Configuration, kept: str) -> None:
    """Give labels the colours, keys and short names that the file is the first to give them."""
    labels = by_any_name(list(project.labels.all()))
    names = from_brat(conf.described) if conf.described else Renaming()

    def by_label(said: Mapping[str, str]) -> dict[Label, str]:
        named = {names("label", word): x for word, x in said.items() if x}
        return {labels[name]: x for name, x in named.items() if name in labels}

    def looks(text: str) -> dict[str, dict[Label, str]]:
        files = {conf.file_name: text}
        styles = declared_styles(files)
        return {
            "colour": by_label({word: x.colour for word, x in styles.items()}),
            "key": by_label({word: x.key for word, x in styles.items()}),
            "short_name": {} if conf.described else by_label(declared_short_names(files)),
        }

    before = looks(kept)
    for field, values in looks(conf.text).items():
        for label, value in values.items():
            if label in before[field] or (field == "key" and value in before[field].values()):
                continue
            if field == "key":
                project.labels.filter(key=value).update(key="")
            project.labels.filter(pk=label.pk).update(**{field: value})
