"""`suture loads`."""

from argparse import ArgumentParser
from typing import Any

from annotator.commands.base import SutureCommand
from annotator.projects.services import find_project
from annotator.transfer.unloading import is_undone, loads_of
from annotator.wording import count, harmless


class Command(SutureCommand):
    help = "List a project's loads, the newest first, with the numbers that `unload` takes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project", metavar="PROJECT")

    def handle(self, *_: Any, project: str, **__: Any) -> None:
        for job in loads_of(find_project(project)):
            outcome = count(job.result["loaded"], "document") if job.result else job.state
            cells = (
                f"{job.pk:<5} {job.created_at:%Y-%m-%d %H:%M} UTC",
                job.created_by.username if job.created_by else "by command",
                f"{outcome}, undone" if is_undone(job) else outcome,
                "" if is_undone(job) else vars(job)["first_file"] or "",
            )
            self.stdout.write(harmless("  ".join(cells).rstrip()))
