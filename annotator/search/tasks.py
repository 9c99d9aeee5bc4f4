"""What a Celery worker does for searching."""

from celery import shared_task

from annotator.database.faults import unless_unwritable
from annotator.search.text_index import index_some


@shared_task(name="suture.index_texts")
def index_texts() -> None:
    with unless_unwritable():
        index_some()
