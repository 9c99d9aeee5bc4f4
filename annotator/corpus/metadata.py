"""The other columns of a table, as people and exports get them."""

from collections import defaultdict
from collections.abc import Collection

from annotator.corpus.models import Metadatum, Project


def metadata_of(project: Project, document_ids: Collection[int]) -> dict[int, dict[str, str]]:
    """By document, in the order of the columns. One without metadata gives an empty dictionary."""
    found: dict[int, dict[str, str]] = defaultdict(dict)
    cells = Metadatum.objects.filter(document_id__in=document_ids).order_by("id")
    for document_id, key, value in cells.values_list("document_id", "key", "value"):
        found[document_id][key] = value
    return found
