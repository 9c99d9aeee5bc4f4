"""`suture preannotate`."""

import sys
from argparse import ArgumentParser
from typing import Any

from annotator.annotations.documents import not_accepted
from annotator.coding.bindings import terminologies_suggested
from annotator.commands.base import SutureCommand
from annotator.errors import UserError
from annotator.jobs.foreground import run_here
from annotator.learning.suggestions import terms
from annotator.learning.suggestions.failures import try_again, unread_documents
from annotator.learning.suggestions.selectors import current_version, outdated_documents
from annotator.projects.services import find_project
from annotator.wording import count, harmless


class Command(SutureCommand):
    help = "Make suggestions for every document that is not yet accepted."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project", metavar="PROJECT")

    def handle(self, *_: Any, **options: Any) -> None:
        project = find_project(options["project"])
        if terms.is_due(project):
            try:
                run_here(project=project, kind=terms.KIND, parameters={})
            except UserError as error:
                self.stderr.write(harmless(f"{error} Until then, terms go by spelling alone."))
        if not current_version(project) and (names := terminologies_suggested(project)):
            documents = count(not_accepted(project).count(), "document")
            self.stdout.write(
                f"There is no model yet. Terms of {names} are suggested in {documents}."
            )
            return
        try_again(project)
        while True:  # again, if a version was promoted or documents were loaded meanwhile
            run_here(project=project, kind="preannotate", parameters={"all": True})
            if (
                not (version := current_version(project))
                or not outdated_documents(version).exists()
            ):
                break
        unread = list(unread_documents(project).values_list("document__name", "failure"))
        documents = count(not_accepted(project).count() - len(unread), "document")
        self.stdout.write(f"The current model has made its suggestions for {documents}.")
        if unread:
            self.stderr.write(f"It could not read {count(len(unread), 'document')}:")
            for name, cause in unread:
                self.stderr.write(harmless(f"  {name}: {cause}"))
            sys.exit(1)
