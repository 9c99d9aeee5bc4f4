"""Holding edited work to the limits of loading, so that every export can be loaded again."""

from django.db.models import Count, Sum
from django.db.models.functions import Length

from annotator.annotations.models import AnnotationSet
from annotator.annotations.selectors import details_by_set, mentions_by_set
from annotator.errors import UserError
from annotator.formats import limits
from annotator.formats.brat.ann_writer import as_text
from annotator.formats.export_files import Scheme
from annotator.formats.records import LabelStyle, Outgoing

# Upper bounds, so that the .ann is written out only for work that may be near a limit.
_BYTES_A_CHARACTER = 4
_LINE = 3 * limits.LABEL_CHARACTERS + 50  # characters of a mention's lines, or of a detail's
_FRAGMENT = 17  # of its offsets
_SURELY_SMALL = limits.FILE_BYTES // _BYTES_A_CHARACTER


def check_size(work: AnnotationSet, mentions: int) -> None:
    """Raise UserError if the saved work, which has so many mentions, is over a limit."""
    if mentions > limits.MENTIONS_PER_DOCUMENT:
        raise UserError(f"A document has at most {limits.MENTIONS_PER_DOCUMENT:,} mentions.")
    document = work.document
    details = work.detail_edits.aggregate(rows=Count("id"), size=Sum(Length("value"), default=0))
    rest = len(document.ann) + details["size"] + _LINE * (details["rows"] + mentions)
    largest = len(document.text) + limits.NOTE_CHARACTERS + _FRAGMENT * limits.FRAGMENTS_PER_MENTION
    has_few_lines = (
        document.ann.count("\n") + 1 + details["rows"] + 2 * mentions <= limits.ANN_LINES
    )
    if has_few_lines and rest + mentions * largest <= _SURELY_SMALL:
        return
    covered = 0
    for fragments, flag in work.mentions.values_list("fragments", "flag"):
        covered += sum(end - start for start, end in fragments)
        rest += len(flag) + _FRAGMENT * len(fragments)
    if covered > limits.COVERED_CHARACTERS:
        raise UserError(
            f"A document's mentions cover at most {limits.COVERED_CHARACTERS:,} characters."
        )
    if not has_few_lines or rest + covered > _SURELY_SMALL:
        _check_ann(work)


def _check_ann(work: AnnotationSet) -> None:
    document, project = work.document, work.document.project
    mentions, details = mentions_by_set([work.pk])[work.pk], details_by_set([work.pk])[work.pk]
    labels = project.labels.values_list(*LabelStyle._fields)
    scheme = Scheme([LabelStyle(*label) for label in labels], project.conf_files)
    lines = scheme.lines_of(
        Outgoing("", document.text, document.ann, mentions, {}, "", "", details)
    )
    if len(lines) > limits.ANN_LINES:
        raise UserError(f"A document's annotations are at most {limits.ANN_LINES:,} lines of brat.")
    # Flags and questions are no lines of brat, but JSON Lines has them.
    beside = [x.flag for x in mentions] + [x.value or "" for x in details if x.kind == "question"]
    if len("".join([as_text(lines), *beside]).encode()) > limits.FILE_BYTES:
        raise UserError(
            f"A document's annotations take at most {limits.megabytes(limits.FILE_BYTES)}."
        )
