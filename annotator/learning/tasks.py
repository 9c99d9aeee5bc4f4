"""What a Celery worker does for learning on each tick."""

from celery import shared_task

from annotator.learning import services


@shared_task(name="suture.catch_up")
def catch_up() -> None:
    services.catch_up()
