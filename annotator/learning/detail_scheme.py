"""A project's scheme, as the heads and the rules for details take it."""

from collections.abc import Iterator, Sequence

from annotator.corpus.models import Project
from annotator.formats import scheme as specs
from annotator.projects.description import scheme_of
from ml.details.scheme import FIELD, Answer, DetailType, Scheme


def detail_scheme(project: Project) -> Scheme:
    described = scheme_of(project)
    renamed = {old: x.name for x in described.labels for old in x.former_names}
    renamed |= {FIELD + old: FIELD + x.name for x in described.fields for old in x.former_names}
    return Scheme(list(_types(described)), renamed, list(_former_answers(described)))


def _types(scheme: specs.Scheme) -> Iterator[DetailType]:
    """A link has the rule of the nearest target only if someone has said which labels have it."""

    def labels(listed: Sequence[str]) -> list[str]:
        return [
            x.name
            for x in scheme.labels
            if {x.name, "<ANY>", "<EVENT>" if x.is_event else "<ENTITY>"} & {*listed}
        ]

    # The usual attributes, which nobody chose, leave a meaning to the project's own.
    own = {y.meaning for x in scheme.attributes if x.origin != specs.USUAL for y in x.values}
    for attribute in scheme.attributes:
        left = own if attribute.origin == specs.USUAL else set()
        yield DetailType(
            kind="attribute",
            name=attribute.name,
            sources=labels(attribute.applies_to),
            meanings={
                x.name: "" if x.meaning in left else x.meaning or "" for x in attribute.values
            },
            default=attribute.default,
        )
    for relation in (x for x in scheme.relations if not x.is_equivalence):
        sources = labels(relation.sources)
        yield DetailType(
            kind="relation",
            name=relation.name,
            sources=sources,
            targets=labels(relation.targets) + [FIELD + x for x in relation.target_fields],
            links_nearest=relation.origin == specs.DECLARED and {*relation.sources} <= {*sources},
        )
    for label in scheme.labels:
        for role in label.roles:
            yield DetailType(
                kind="argument",
                name=role.name,
                sources=[label.name],
                targets=labels(role.takes),
                links_nearest=role.is_required,
                is_single=not role.is_repeated,
            )


def _former_answers(scheme: specs.Scheme) -> Iterator[tuple[Answer, Answer]]:
    none = [specs.ValueSpec(name="")]
    types: list[tuple[str, specs.Spec, Sequence[specs.ValueSpec]]] = [
        *(("attribute", x, x.values) for x in scheme.attributes),
        *(("relation", x, none) for x in scheme.relations),
        *(("argument", role, none) for x in scheme.labels for role in x.roles),
    ]
    todays = {Answer(kind, x.name, value.name) for kind, x, values in types for value in values}
    for kind, type_, values in types:
        for value in values:
            for name in (type_.name, *type_.former_names):
                olds = (Answer(kind, name, x) for x in (value.name, *value.former_names))
                today = Answer(kind, type_.name, value.name)
                yield from ((old, today) for old in olds if old not in todays)
