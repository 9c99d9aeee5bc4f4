"""`suture doctor`."""

from argparse import ArgumentParser
from typing import Any

from annotator.commands.base import SutureCommand
from annotator.errors import UserError
from annotator.wording import harmless
from webapp.diagnosis import CHECKS, USUAL, Verdict, findings


class Command(SutureCommand):
    help = "Check the database, the broker, the workers, the GPU, the disk and the encoders."
    uses_database = False  # which is one of the checks

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--only",
            nargs="+",
            choices=CHECKS,
            default=USUAL,
            help="this-host asks for a worker or the scheduler here",
        )

    def handle(self, *_: Any, only: list[str], **__: Any) -> None:
        failed = []
        for name in only:
            for verdict, said in findings(name):
                self.stdout.write(f"{verdict:5} {name:9} {harmless(said)}")
                self.stdout.flush()
                if verdict == Verdict.FAIL:
                    failed.append(name)
        if failed:
            raise UserError(f"These need attention: {', '.join(dict.fromkeys(failed))}.")
