"""`suture changepassword`: Django's own, on a migrated database, and in the audit log."""

from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.management.commands import changepassword

from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.commands import SutureCommand
from annotator.team.services import find_user


class Command(SutureCommand):
    help = "Set an account's password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", metavar="USERNAME")

    def handle(self, *_: Any, username: str, **__: Any) -> None:
        username = find_user(username).username
        changepassword.Command().handle(username=username, database="default")
        record(Action.ACCESS, None, detail=f"Set the password of {username}")
        self.stdout.write(f"{username} has a new password.")
