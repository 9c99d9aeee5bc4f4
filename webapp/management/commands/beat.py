"""`suture beat`: the scheduler on its own."""

from typing import Any

from django.db import connections

from annotator.commands.base import SutureCommand
from webapp.broker import declare_queues
from webapp.supervisor import Child, Supervisor


class Command(SutureCommand):
    help = "Run the scheduler until Ctrl-C. It starts automatic trainings, and rescues lost jobs."

    def handle(self, *_: Any, **__: Any) -> None:
        declare_queues()
        connections.close_all()
        with Supervisor([Child(["beat"])]) as supervisor:
            supervisor.run()
