"""`suture compare`."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from annotator.commands.base import SutureCommand
from annotator.comparison.models import Comparison
from annotator.comparison.reports import FILES, as_file, as_lines
from annotator.comparison.services import last_comparison, parameters_for
from annotator.errors import UserError
from annotator.formats.targets import write_file
from annotator.jobs.foreground import run_here
from annotator.learning.training.model_settings import ENCODER_HELP, encoder_argument
from annotator.projects.services import find_project
from annotator.wording import harmless
from ml.presets import PRESETS
from ml.systems import SYSTEMS


def _file(name: str) -> Path:
    if (file := Path(name)).suffix.lower()[1:] not in FILES or file.is_dir():
        raise ArgumentTypeError(f"{name} is neither a .csv nor an .html file")
    return file


class Command(SutureCommand):
    help = "Train the papers' systems on a project's accepted work, and analyse where each fails."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("project", metavar="PROJECT")
        every = f"of {', '.join(SYSTEMS)}. Default: all. With none, it only describes the corpus."
        add("--systems", nargs="*", metavar="NAME", choices=list(SYSTEMS), help=every)
        add("--folds", metavar="K", type=int, help="default: score on the holdout")
        add("--labels", nargs="+", metavar="L", help="default: all")
        add("--preset", choices=list(PRESETS), help="default: the project's")
        add("--encoder", metavar="NAME", type=encoder_argument, help=ENCODER_HELP)
        add(
            "--epochs",
            metavar="N",
            type=int,
            help="for a quick trial only. Default: each system's own",
        )
        add("--seed", metavar="N", type=int)
        add("--relaxed", action="store_true", help="print the relaxed scores, not the strict")
        add("--out", nargs="+", metavar="FILE", type=_file, default=[], help=".html or .csv")
        add("--last", action="store_true", help="train nothing, and show the last comparison")

    def handle(self, *_: Any, **options: Any) -> None:
        project = find_project(options["project"])
        names = ("systems", "folds", "labels", "preset", "encoder", "epochs", "seed")
        given = {name: options[name] for name in names if options[name] is not None}
        if not options["last"]:
            given.setdefault("systems", list(SYSTEMS))
            parameters = parameters_for(project, **given)
            job = run_here(project=project, kind="compare", parameters=parameters)
            comparison: Comparison | None = project.comparisons.get(job=job)
        elif given:
            raise UserError(
                f"--last shows the last comparison as it was run, so it takes no --{min(given)}."
            )
        else:
            comparison = last_comparison(project)
        if comparison is None:
            raise UserError(f"{project.name} has no finished comparison yet.")
        for file in options["out"]:
            write_file(file, as_file(comparison, file.suffix.lower()[1:]))
        for line in as_lines(comparison, relaxed=options["relaxed"]):
            self.stdout.write(harmless(line))
