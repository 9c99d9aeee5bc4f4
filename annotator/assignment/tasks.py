"""What a Celery worker does for leases."""

from celery import shared_task

from annotator.annotations.leases import forget_old_leases


@shared_task(name="suture.forget_old_leases")
def forget_old() -> None:
    forget_old_leases()
