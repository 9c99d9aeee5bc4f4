"""`suture member`."""

from argparse import ArgumentParser
from typing import Any

from annotator.accounts.models import Role
from annotator.accounts.selectors import find_user
from annotator.commands.base import SutureCommand
from annotator.projects.services import find_project
from annotator.team.members import set_role


class Command(SutureCommand):
    help = "Give someone a role in a project, as when its last manager has left."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project", metavar="PROJECT")
        parser.add_argument("username", metavar="USERNAME")
        parser.add_argument("role", choices=Role.values)

    def handle(self, *_: Any, project: str, username: str, role: str, **__: Any) -> None:
        found, user = find_project(project), find_user(username)
        set_role(project=found, user=user, role=Role(role), by=None)
        self.stdout.write(f"{user.username} is now {role} in {found.name}.")
