"""Holding edited work to the limits of loading, so that every export can be loaded again."""

from annotator.annotations.content import content_of
from annotator.annotations.models import AnnotationSet
from annotator.errors import UserError
from annotator.formats import limits
from annotator.formats.records import Outgoing
from annotator.formats.spelled_ann import AnnWriter
from annotator.projects.description import scheme_of

# Upper bounds, so that the .ann is written out only for work that may be near a limit.
_BYTES_A_CHARACTER = 4
_LINE = 3 * limits.LABEL_CHARACTERS + 50  # characters of a mention's lines, or of a detail's
_FRAGMENT = 17  # of its offsets
_SURELY_SMALL = limits.FILE_BYTES // _BYTES_A_CHARACTER


def check_size(work: AnnotationSet, mentions: int, new_names: int) -> None:
    """Raise UserError if the stored work, which has so many mentions, is over a limit.

    `new_names` counts the characters of the names that an edit has set: a code's has no limit.
    """
    if mentions > limits.MENTIONS_PER_DOCUMENT:
        raise UserError(f"A document has at most {limits.MENTIONS_PER_DOCUMENT:,} mentions.")
    document = work.document
    lines = document.ann.count("\n") + 1 + work.detail_count + 2 * mentions
    size = len(document.ann) + _LINE * (work.detail_count + mentions)
    largest = len(document.text) + _FRAGMENT * limits.FRAGMENTS_PER_MENTION
    texts = limits.NOTE_CHARACTERS * (work.detail_count + mentions) + new_names
    if lines <= limits.ANN_LINES and size + texts + mentions * largest <= _SURELY_SMALL:
        return
    content = content_of(work)
    covered = sum(end - start for x in content.mentions for start, end in x.fragments)
    if covered > limits.COVERED_CHARACTERS:
        raise UserError(
            f"A document's mentions cover at most {limits.COVERED_CHARACTERS:,} characters."
        )
    size += covered + sum(len(x.flag) + _FRAGMENT * len(x.fragments) for x in content.mentions)
    size += sum(len(detail.name) + len(detail.value or "") for detail in content.details)
    if lines <= limits.ANN_LINES and size <= _SURELY_SMALL:
        return
    outgoing = Outgoing(
        "", document.text, document.ann, content.mentions, {}, "", "", content.details
    )
    ann = AnnWriter(scheme_of(document.project)).ann_of(outgoing)
    if ann.count("\n") > limits.ANN_LINES:
        raise UserError(f"A document's annotations are at most {limits.ANN_LINES:,} lines of brat.")
    # Flags and questions are no lines of brat, but JSON Lines has them.
    beside = [x.flag for x in content.mentions]
    beside += [x.value or "" for x in content.attached_details if x.kind == "question"]
    if len("".join([ann, *beside]).encode()) > limits.FILE_BYTES:
        raise UserError(
            f"A document's annotations take at most {limits.megabytes(limits.FILE_BYTES)}."
        )
