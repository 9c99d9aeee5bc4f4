"""The values of a document's fields."""

from collections.abc import Iterable, Mapping

from annotator.corpus.models import FieldType
from annotator.formats.records import Detail
from annotator.projects.metadata import column_texts
from annotator.projects.naming import values_of


def filled_from(metadata: Mapping[str, str], types: Iterable[FieldType]) -> dict[str, str]:
    """By field, what its column says. A field with listed values takes only those, by any name."""
    filled = {}
    for type_ in types:
        value = metadata.get(type_.column, "").strip() if type_.column else ""
        if type_.values:
            values = values_of(type_)
            words = {word.casefold(): x.name for x in values for word in x.former_names}
            value = (words | {x.name.casefold(): x.name for x in values}).get(value.casefold(), "")
        if value:
            filled[type_.name] = value
    return filled


def filled_documents(type_: FieldType) -> dict[int, str]:
    """By document, the value that this field's column gives it."""
    texts = column_texts(type_.project, type_.column)
    filled = {x: filled_from({type_.column: x}, [type_]) for x in set(texts.values())}
    return {pk: filled[text][type_.name] for pk, text in texts.items() if filled[text]}


def field_values(
    metadata: Mapping[str, str], types: Iterable[FieldType], details: Iterable[Detail]
) -> dict[str, str]:
    """The fields that have a value: a person's, or else that of the metadata."""
    own = {x.name: x.value for x in details if x.kind == "field" and x.value is not None}
    return {name: x for name, x in (filled_from(metadata, types) | own).items() if x}
