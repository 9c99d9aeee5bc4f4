"""Which work is done without suggestions."""

from annotator.annotations.models import AnnotationSet
from annotator.corpus.models import Split, Status


def is_blind(work: AnnotationSet) -> bool:
    """Whether it is shown with no suggestions. Work that was begun with them keeps them."""
    document = work.document
    if document.status == Status.ACCEPTED and not work.is_reference:
        return True  # the memory and the model would only repeat a colleague's work
    if document.split != Split.HOLDOUT or work.is_aided:
        return False
    # Other digits than those that decide the split and the random order.
    return int(document.text_hash[-8:], 16) % 100 < document.project.blind_percent
