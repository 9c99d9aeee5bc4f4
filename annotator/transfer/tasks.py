"""What a Celery worker does for uploads."""

from celery import shared_task

from annotator.jobs.uploads import discard_old_uploads


@shared_task(name="suture.discard_old_uploads")
def discard_old() -> None:
    discard_old_uploads()
