"""The systems by name. Each is imported on first use, since importing torch takes seconds."""

from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name

from ml.errors import ModelError
from ml.interface import Model, OnProgress, Settings
from ml.mentions import Example
from ml.presets import PRESETS
from ml.storage import read_manifest

SYSTEMS = {"transition": "ml.parser.model:TransitionModel"}


def train(
    examples: Sequence[Example],
    settings: Settings | None = None,
    on_progress: OnProgress | None = None,
) -> Model:
    settings = settings or Settings()
    if settings.preset not in PRESETS:
        raise ModelError(f"There is no preset {settings.preset!r}. Choose {' or '.join(PRESETS)}.")
    return _system(settings.system).train(examples, settings, on_progress or (lambda _: None))


def load(folder: Path | str, device: str | None = None) -> Model:
    return _system(read_manifest(Path(folder))["system"]).load(Path(folder), device)


def _system(name: str) -> type[Model]:
    if name not in SYSTEMS:
        raise ModelError(f"There is no system {name!r}. Choose {' or '.join(SYSTEMS)}.")
    system: type[Model] = resolve_name(SYSTEMS[name])
    return system
