"""Which system, preset and encoder a project trains with."""

import re
from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any

from django.conf import settings

import ml
from annotator.corpus.models import Project
from annotator.errors import UserError
from annotator.learning.models import ModelSettings
from ml.presets import NO_ENCODER

ENCODER_HELP = "a Hugging Face name, a local folder, or none to train without an encoder"
_HUB_NAME = re.compile(r"(\w[\w.-]{0,95}/)?\w[\w.-]{0,95}", re.ASCII)
_LONGEST_PATH = 1000


def model_settings(project: Project) -> ModelSettings:
    return ModelSettings.objects.filter(project=project).first() or ModelSettings(project=project)


def choose_model(
    *, project: Project, preset: str, encoder: str, system: str | None = None
) -> ModelSettings:
    """Whether the encoder exists shows when it trains: the worker may be on another machine."""
    encoder = encoder.removeprefix("https://huggingface.co/").removesuffix("/")
    encoder = NO_ENCODER if encoder.lower() == NO_ENCODER else encoder
    is_folder = Path(encoder).is_absolute() and encoder.isprintable()
    if len(encoder) > _LONGEST_PATH or (
        encoder and not is_folder and not _HUB_NAME.fullmatch(encoder)
    ):
        raise UserError(
            "Nothing was saved: the encoder is neither a Hugging Face name (owner/model) nor the "
            "full path of a folder."
        )
    chosen = {"preset": preset, "encoder": encoder} | ({} if system is None else {"system": system})
    return ModelSettings.objects.update_or_create(project=project, defaults=chosen)[0]


def settings_for(project: Project, **given: Any) -> ml.Settings:
    """What is given for one run comes first, then the project's, then the installation's."""
    own = model_settings(project)
    chosen: dict[str, Any] = {
        "system": own.system or ml.Settings.system,
        "preset": own.preset or None,
        "encoder": own.encoder or settings.SUTURE_ENCODER,
    }
    return ml.Settings(**chosen | given)


def encoder_argument(name: str) -> str:
    """A folder as typed on a command line, in a form that holds in any other process."""
    folder = Path(name).expanduser()
    if name.startswith((".", "~")) and not folder.is_dir():
        raise ArgumentTypeError(f"there is no folder {name}")
    return str(folder.resolve()) if name and folder.is_dir() else name
