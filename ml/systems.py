"""The systems by name. Each is imported on first use, since importing torch takes seconds."""

from collections.abc import Collection, Sequence
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

from ml.errors import ModelError
from ml.interface import Model, OnProgress, Settings, Start, Unlabelled
from ml.mentions import Example
from ml.model_file import unpack
from ml.presets import PRESETS
from ml.storage import read_manifest
from ml.transitions.moves import ACTION_SETS

SYSTEMS = {
    "transition": "ml.parser.model:TransitionModel",
    "flat": "ml.baselines.flat:Flat",
    "bio-extension": "ml.baselines.bio_extension:BioExtension",
    "hypergraph": "ml.baselines.hypergraph:Hypergraph",
    "crf": "ml.baselines.crf:Crf",
    "bilstm": "ml.baselines.bilstm:Bilstm",
    "fofe": "ml.baselines.fofe:Fofe",
}
NAMES = list(SYSTEMS)
FROZEN_ENCODER = ("flat", "bio-extension", "hypergraph")  # where the 2020 paper has ELMo
EXTRA = "Install Suture with its extra for the papers: pip install '.[papers]' in a clone."


def train(
    examples: Sequence[Example],
    settings: Settings | None = None,
    on_progress: OnProgress | None = None,
    *,
    start: Start | None = None,
    unlabelled: Unlabelled | None = None,
    checkpoint: Path | str | None = None,
) -> Model:
    """A training that was cut off resumes from the file `checkpoint`, if nothing has changed."""
    settings = settings or Settings()
    check(settings)
    _check_offsets(examples)
    if start and {settings.system, read_manifest(Path(start.folder))["system"]} != {"transition"}:
        raise ModelError("Only the transition model continues from a saved one.")
    if start and not 0 <= start.learned < max(len(examples), 1):
        raise ModelError(
            f"A model that has learned {start.learned} of {len(examples)} examples has no new one."
        )
    return _system(settings.system).train(
        examples,
        settings,
        start=start,
        unlabelled=unlabelled or Unlabelled(),
        checkpoint=Path(checkpoint) if checkpoint else None,
        on_progress=on_progress or (lambda _: None),
    )


def load(folder: Path | str, device: str | None = None) -> Model:
    """From a saved folder, or from a file that a project has exported."""
    from ml.project import Project

    if (folder := Path(folder)).is_file():
        with TemporaryDirectory() as unpacked:
            unpack(folder, Path(unpacked))
            return load(unpacked, device)
    model = _system(read_manifest(folder)["system"]).load(folder, device)
    model.project = Project.read(folder)
    return model


def check(settings: Settings) -> None:
    _check_choice("system", settings.system, SYSTEMS)
    if settings.system == "crf" and not find_spec("pycrfsuite"):
        raise ModelError(f"Training crf needs CRFsuite. {EXTRA}")
    if settings.preset is not None:
        _check_choice("preset", settings.preset, PRESETS)
    if settings.actions is not None:
        _check_choice("action set", settings.actions, ACTION_SETS)
    if settings.epochs is not None and settings.epochs < 1:
        raise ModelError(f"Training needs at least one epoch, not {settings.epochs}.")
    if not 0 <= settings.seed < 2**32:
        raise ModelError(f"A seed lies between 0 and {2**32 - 1}, and {settings.seed} does not.")


def unused_by(system: str) -> tuple[str, ...]:
    """The settings that make no difference to it."""
    if system == "transition":
        return ()
    return ("actions",) if system in FROZEN_ENCODER else ("preset", "encoder", "actions")


def _check_offsets(examples: Sequence[Example]) -> None:
    for number, example in enumerate(examples):
        for start, end in (f for mention in example.mentions for f in mention.fragments):
            if not 0 <= start <= end <= len(example.text):
                raise ModelError(
                    f"examples[{number}] has a fragment from {start} to {end}, but its text has "
                    f"{len(example.text)} characters."
                )


def _check_choice(kind: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise ModelError(f"There is no {kind} {name!r}. Choose {' or '.join(known)}.")


def _system(name: str) -> type[Model]:
    _check_choice("system", name, SYSTEMS)
    system: type[Model] = resolve_name(SYSTEMS[name])
    return system
