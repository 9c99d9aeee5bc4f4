"""`suture preannotate`."""

from argparse import ArgumentParser
from typing import Any

from annotator.commands import SutureCommand
from annotator.corpus.documents import not_accepted
from annotator.corpus.projects import find_project
from annotator.jobs.foreground import run_here
from annotator.wording import count


class Command(SutureCommand):
    help = "Make suggestions for every document that is not yet accepted."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project", metavar="PROJECT")

    def handle(self, *_: Any, **options: Any) -> None:
        project = find_project(options["project"])
        run_here(project=project, kind="preannotate", parameters={})
        documents = count(not_accepted(project).count(), "document")
        self.stdout.write(f"The current model has made its suggestions for {documents}.")
