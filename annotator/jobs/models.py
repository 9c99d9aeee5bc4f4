"""Jobs, and the workers that are there to run them."""

from django.db import models

from annotator.accounts.models import User
from annotator.corpus.models import Project
from annotator.jobs.kinds import KINDS


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CANCELLED = "cancelled"


ACTIVE = (State.QUEUED, State.RUNNING)


class Job(models.Model):
    # None for one that serves the whole installation.
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="jobs")
    kind = models.CharField(max_length=30)
    parameters = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)  # 0 while it is not known
    message = models.CharField(max_length=200, blank=True)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)
    cancel_requested = models.BooleanField(default=False)
    gives_way = models.BooleanField(db_default=False, default=False)  # to one that someone asks for

    # Whoever runs the job holds the claim, and every write of theirs is conditional on it.
    claim = models.UUIDField(null=True)
    host = models.CharField(max_length=255, blank=True)
    pid = models.PositiveIntegerField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    max_attempts = models.PositiveSmallIntegerField(default=3)
    sent_at = models.DateTimeField(null=True)

    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "kind"],
                condition=models.Q(
                    state__in=ACTIVE,
                    kind__in=[
                        "compare",
                        "forecast",
                        "import_model",
                        "index_terms",
                        "preannotate",
                        "second_look",
                        "train",
                    ],
                ),
                name="one_at_a_time",
            )
        ]

    @property
    def is_run_by_a_command(self) -> bool:
        return self.max_attempts == 1

    @property
    def queue(self) -> str:
        return KINDS[self.kind].queue


class Worker(models.Model):
    """A worker's sign of life on one queue."""

    queue = models.CharField(max_length=30)
    host = models.CharField(max_length=255)
    pid = models.PositiveIntegerField()
    seen_at = models.DateTimeField()
    device_notice = models.TextField(blank=True, default="", db_default="")  # why it has no GPU
