"""What a Celery worker does for learning on each tick."""

from celery import shared_task

from annotator.learning import services, triggers


@shared_task(name="suture.catch_up")
def catch_up() -> None:
    services.catch_up()


@shared_task(name="suture.train_when_due")
def train_when_due() -> None:
    triggers.start_what_is_due()
