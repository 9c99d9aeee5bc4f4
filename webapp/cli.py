"""The `suture` command."""

import io
import os
import select
import sys
from importlib.metadata import version

from annotator.errors import UserError

_USAGE = """\
usage: suture COMMAND [options]

  serve           run the web server, the workers and the scheduler
  load            load files, folders or zips into a project
  loads, unload   list a project's loads, or undo one
  export          write a project as brat files, JSON Lines, a table or tags, or redacted
  predict         run an exported model over files, with no project
  train           train a model on a project's accepted documents
  model           choose a project's encoder, or take its model in or out
  preannotate     make suggestions for every document not yet accepted
  compare         train the papers' systems, and analyse where each fails
  score           compare two brat folders
  terminology     load, list, search or remove terminologies
  member          give someone a role in a project
  changepassword  set an account's password
  backup          write everything to one file, while people work
  restore         bring a backup back, into SQLite or PostgreSQL
  doctor          check the database, broker, workers, GPU, disk and encoder
  worker, beat    run a worker, or the scheduler, on its own

`suture COMMAND --help` lists a command's options."""


def _nobody_reads() -> bool:
    output = select.poll()
    output.register(sys.stdout, select.POLLERR | select.POLLHUP)
    return bool(output.poll(0))


def _explained(error: Exception) -> str:
    from annotator.database.faults import storage_fault  # Django is slow to import

    if isinstance(error, UserError | OSError):
        return str(error)
    return storage_fault(error) or f"{type(error).__name__}: {error}"


def _run(arguments: list[str]) -> None:
    if arguments[0] == "predict":
        from annotator.pipeline.command import main as predict

        predict(arguments[1:])
    else:
        from django.core.management import execute_from_command_line

        execute_from_command_line(["suture", *arguments])


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal that knows only ASCII is no error
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = sys.argv[1:]
    if arguments in ([], ["-h"], ["--help"]):
        print(_USAGE)
        return
    if arguments == ["--version"]:
        print(version("suture"))
        return
    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    try:
        _run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        sys.exit(130)
    except Exception as error:
        if "--traceback" in arguments:
            raise
        if isinstance(error, BrokenPipeError) and _nobody_reads():  # as after `| head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(141)
        sys.exit(_explained(error))
