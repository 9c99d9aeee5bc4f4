"""`suture unload`."""

from argparse import ArgumentParser
from typing import Any

from annotator.commands.base import SutureCommand
from annotator.errors import UserError
from annotator.projects.services import find_project
from annotator.transfer.unloading import Unloading, loads_of
from annotator.wording import count, harmless


class Command(SutureCommand):
    help = "Undo a load. Without --yes, only say what would go."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("project", metavar="PROJECT")
        add("load", metavar="LOAD", type=int, help="its number, as `suture loads` lists it")
        add("--yes", action="store_true", help="undo it, with everyone's work on its documents")

    def handle(self, *_: Any, project: str, load: int, yes: bool, **__: Any) -> None:
        found = find_project(project)
        if not (job := loads_of(found).filter(pk=load).first()):
            raise UserError(f"{found.name} has no load {load}. `suture loads` lists them.")
        unloading = Unloading(found, job)
        losses = unloading.losses()
        said = {
            "Documents to delete": f"{losses['documents']:,}",
            "Accepted among them": losses["accepted"] and f"{losses['accepted']:,}",
            **{
                f"Work of {x['username']}": count(x["documents"], "document")
                for x in losses["work"]
            },
            "Earlier documents to put back as they were": losses["restored"],
            "Labels to delete": ", ".join(losses["labels"]),
            "Labels that stay, since other work has them": ", ".join(losses["labels_kept"]),
        }
        for what, value in said.items():
            if value:
                self.stdout.write(harmless(f"{what}: {value}"))
        if not yes:
            self.stdout.write("Nothing has been changed. To undo the load, add --yes.")
            return
        while not unloading.undo(None):
            pass
        self.stdout.write(f"Load {load} is undone.")
