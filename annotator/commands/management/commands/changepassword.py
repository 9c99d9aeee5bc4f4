"""`suture changepassword`: Django's own, on a migrated database, and in the audit log."""

from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.management.commands import changepassword

from annotator.accounts.selectors import find_user
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.commands.base import SutureCommand
from annotator.team.invitations import check_may_have_password


class Command(SutureCommand):
    help = "Set an account's password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", metavar="USERNAME")

    def handle(self, *_: Any, username: str, **__: Any) -> None:
        check_may_have_password(user := find_user(username))
        changepassword.Command().handle(username=user.username, database="default")
        record(Action.ACCESS, None, detail=f"Set the password of {user.username}")
        self.stdout.write(f"{user.username} has a new password.")
