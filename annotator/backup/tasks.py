"""What the scheduler does for the database."""

from celery import shared_task

from annotator.database import snapshot


@shared_task(name="suture.empty_log")
def empty_log() -> None:
    """For text that was deleted during a backup or an export that was then killed."""
    snapshot.empty_log()
