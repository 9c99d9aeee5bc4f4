"""`suture model`."""

from argparse import ArgumentParser
from typing import Any

from annotator.commands import SutureCommand
from annotator.corpus.projects import find_project
from annotator.learning.model_settings import (
    ENCODER_HELP,
    choose_model,
    encoder_argument,
    model_settings,
    settings_for,
)
from ml.presets import PRESETS


class Command(SutureCommand):
    help = "Show or choose the preset and encoder that a project trains with. '' is the default."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project", metavar="PROJECT")
        parser.add_argument("--preset", choices=[*PRESETS, ""], metavar="|".join(PRESETS))
        parser.add_argument("--encoder", metavar="NAME", type=encoder_argument, help=ENCODER_HELP)

    def handle(self, *_: Any, **options: Any) -> None:
        project = find_project(options["project"])
        chosen = model_settings(project)
        given = {name: options[name] for name in ("preset", "encoder") if options[name] is not None}
        if given:
            kept = {"preset": chosen.preset, "encoder": chosen.encoder}
            chosen = choose_model(project=project, **kept | given)
        self.stdout.write(
            f"Preset: {chosen.preset or 'the default (accurate on a GPU, else fast)'}"
        )
        default = f"the preset's ({PRESETS[chosen.preset or 'fast'].encoder})"
        self.stdout.write(f"Encoder: {settings_for(project).encoder or default}")
