"""What a Celery worker does for learning."""

import logging

from celery import shared_task

from annotator.learning import services
from annotator.learning.queue import next_document
from annotator.learning.suggestions import parcels, posted, preannotation
from annotator.learning.training import triggers


@shared_task(name="suture.catch_up")
def catch_up() -> None:
    services.catch_up()
    parcels.discard_old_parcels()


@shared_task(name="suture.train_when_due")
def train_when_due() -> None:
    triggers.start_what_is_due()


@shared_task(name="suture.rewind_turns")
def rewind_turns() -> None:
    next_document.rewind_turns()


@shared_task(name="suture.lend_a_hand")
def lend_a_hand(job_id: int) -> None:
    documents = preannotation.lend_a_hand(job_id)
    logging.getLogger(__name__).info("Read %d documents for job %d", documents, job_id)


@shared_task(name="suture.answer_parcel")
def answer_parcel(id_: str) -> None:
    parcels.answer_parcel(id_, posted.answer)
