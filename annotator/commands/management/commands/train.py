"""`suture train`."""

from argparse import ArgumentParser
from typing import Any

from annotator.commands.base import SutureCommand
from annotator.commands.score_table import score_table
from annotator.corpus.models import Split
from annotator.jobs.foreground import run_here
from annotator.learning.services import check_trainable
from annotator.learning.training.model_settings import ENCODER_HELP, encoder_argument, settings_for
from annotator.projects.services import find_project
from annotator.wording import count
from ml import Settings
from ml.presets import PRESETS
from ml.systems import SYSTEMS, unused_by
from ml.transitions.moves import ACTION_SETS


class Command(SutureCommand):
    help = "Train on a project's accepted documents, score on its holdout, and promote if no worse."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project", metavar="PROJECT")
        parser.add_argument("--preset", choices=list(PRESETS), help="default: the project's")
        parser.add_argument("--encoder", metavar="NAME", type=encoder_argument, help=ENCODER_HELP)
        parser.add_argument("--actions", choices=list(ACTION_SETS), help="default: the preset's")
        parser.add_argument(
            "--epochs", metavar="N", type=int, help="default: by the amount of text"
        )
        parser.add_argument("--system", choices=list(SYSTEMS), help="default: the project's")
        parser.add_argument("--seed", metavar="N", type=int, default=Settings.seed)
        parser.add_argument(
            "--afresh", action="store_true", help="start from the encoder, not from any model"
        )

    def handle(self, *_: Any, **options: Any) -> None:
        project = find_project(options["project"])
        check_trainable(project)
        names = ("preset", "encoder", "actions", "epochs", "system", "seed", "afresh")
        parameters = {name: options[name] for name in names if options[name] is not None}
        usual = settings_for(project).system
        system = parameters.get("system", usual)
        if unused := [f"--{name}" for name in unused_by(system) if name in parameters]:
            self.stderr.write(f"{system} has no use for {' or '.join(unused)}.")
        job = run_here(project=project, kind="train", parameters=parameters)
        version = project.model_versions.get(number=job.result["model_version"])
        report, write = version.report, self.stdout.write
        sizes = {split: count(len(sets), "document") for split, sets in version.snapshot.items()}
        write(
            f"Trained version {version.number} on {sizes[Split.TRAIN]} with "
            f"{count(report['mentions'], 'mention')}, {report['out_of_reach']:,} of them out of "
            f"the model's reach "
            f"({report['preset'] or report['system']}, "
            f"{count(report['epochs'], 'epoch')}, {report['device']})."
        )
        if version.continued_from:
            write(f"It continued from version {version.continued_from}.")
        if report["notice"]:
            self.stderr.write(report["notice"])
        if version.scores:
            write(f"On the holdout's {sizes[Split.HOLDOUT]}:")
            write(score_table(version.scores))
        else:
            write("No accepted document is in the holdout, so there are no scores.")
        write(f"{'Promoted' if version.is_current else 'Not promoted'}. {version.verdict}")
        if usual != report["system"]:
            write(f"Later trainings use {usual}, until `suture model --system` chooses another.")
