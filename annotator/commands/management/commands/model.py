"""`suture model`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.commands.base import SutureCommand
from annotator.corpus.models import Project
from annotator.errors import UserError
from annotator.formats.model_file import SUFFIX
from annotator.formats.own_files import check_replaceable_by_model
from annotator.formats.targets import write_file
from annotator.jobs.foreground import run_here
from annotator.learning.models import ModelSettings
from annotator.learning.packaging import RETAINS
from annotator.learning.training.exchange import lending_version, version_file
from annotator.learning.training.model_settings import (
    ENCODER_HELP,
    choose_model,
    encoder_argument,
    model_settings,
    settings_for,
)
from annotator.projects.services import find_or_create_project, find_project
from ml.presets import PRESETS
from ml.systems import SYSTEMS


class Command(SutureCommand):
    help = (
        "Show or choose the system, preset and encoder that a project trains with "
        "('' is the default), or take its model in or out."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project", metavar="PROJECT")
        parser.add_argument("--system", choices=[*SYSTEMS, ""], metavar="|".join(SYSTEMS))
        parser.add_argument("--preset", choices=[*PRESETS, ""], metavar="|".join(PRESETS))
        parser.add_argument("--encoder", metavar="NAME", type=encoder_argument, help=ENCODER_HELP)
        moves = parser.add_mutually_exclusive_group()
        moves.add_argument("--export", metavar="FILE", help="write the current model as one file")
        moves.add_argument("--import", metavar="FILE", help="start from an exported model")
        moves.add_argument("--from", metavar="OTHER", help="start from another project's model")

    def handle(self, *_: Any, **options: Any) -> None:
        source = _source(options)
        project = (find_or_create_project if source else find_project)(options["project"])
        chosen = model_settings(project)
        given = {
            name: options[name]
            for name in ("system", "preset", "encoder")
            if options[name] is not None
        }
        if given:
            kept = {"preset": chosen.preset, "encoder": chosen.encoder}
            chosen = choose_model(project=project, **kept | given)
        if source:
            job = run_here(project=project, kind="import_model", parameters=source)
            version = project.model_versions.get(number=job.result["model_version"])
            self.stdout.write(f"Version {version.number} is from {version.source}.")
            use = "In use" if version.is_current else "Not in use"
            self.stdout.write(f"{use}. {version.verdict}")
        elif options["export"]:
            version = lending_version(project)
            if Path(options["export"]).is_dir():
                raise UserError(f"{options['export']} is a folder. Name a file: model{SUFFIX}.")
            check_replaceable_by_model(Path(options["export"]))
            record(Action.EXPORTED, None, project, f"Model version {version.number}")
            write_file(Path(options["export"]), version_file(version))
            self.stdout.write(f"Wrote version {version.number} to {options['export']}.")
            if project.labels.filter(is_identifying=True).exists():
                self.stderr.write(RETAINS)
        else:
            self._show(project, chosen)

    def _show(self, project: Project, chosen: ModelSettings) -> None:
        self.stdout.write(f"System: {settings_for(project).system}")
        self.stdout.write(
            f"Preset: {chosen.preset or 'the default (accurate on a GPU, else fast)'}"
        )
        default = f"the preset's ({PRESETS[chosen.preset or 'fast'].encoder})"
        self.stdout.write(f"Encoder: {settings_for(project).encoder or default}")


def _source(options: dict[str, Any]) -> dict[str, Any]:
    if options["from"]:
        return {"version": lending_version(find_project(options["from"])).pk}
    if options["import"] and not Path(options["import"]).is_file():
        raise UserError(f"There is no file {options['import']}.")
    return {"path": str(Path(options["import"]).absolute())} if options["import"] else {}
