"""`suture worker`: a worker on its own, on any machine with the database and the data folder."""

from argparse import ArgumentParser
from typing import Any

from django.db import connections

from annotator.commands.base import SutureCommand
from annotator.jobs.kinds import QUEUES
from annotator.jobs.sweeper import release_after_shutdown
from webapp.broker import declare_queues
from webapp.supervisor import Child, Supervisor


class Command(SutureCommand):
    help = "Run a worker until Ctrl-C. Several may serve one queue."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "queue", choices=QUEUES, help="general makes suggestions and loads files"
        )

    def handle(self, *_: Any, queue: str, **__: Any) -> None:
        declare_queues()
        connections.close_all()
        with Supervisor([Child(["worker", queue])]) as supervisor:
            supervisor.run()
        release_after_shutdown()
