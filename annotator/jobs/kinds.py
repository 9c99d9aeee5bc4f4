"""The kinds of job: which function does each, and on which queue."""

from typing import NamedTuple

# Training and other long work have a queue of their own, so that suggestions flow meanwhile.
GENERAL, TRAINING = QUEUES = ("general", "training")


class Kind(NamedTuple):
    # Takes a Run. Returns the job's result, or None to be called again after other jobs.
    handler: str
    queue: str


KINDS = {
    "compare": Kind("annotator.comparison.job:run", TRAINING),
    "forecast": Kind("annotator.results.forecasts:run", GENERAL),
    "import_model": Kind("annotator.learning.training.exchange:run", TRAINING),
    "second_look": Kind("annotator.learning.label_errors:run", TRAINING),
    "index_terms": Kind("annotator.learning.suggestions.terms:run", GENERAL),
    "load": Kind("annotator.transfer.loading.job:run", GENERAL),
    "load_terminology": Kind("annotator.terminology.load_job:run", GENERAL),
    "preannotate": Kind("annotator.learning.suggestions.preannotation:run", GENERAL),
    "train": Kind("annotator.learning.training.job:run", TRAINING),
}
