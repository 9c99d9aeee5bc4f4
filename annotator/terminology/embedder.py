"""The installation's embedder, which gives phrases and terms their meaning."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from django.conf import settings

from ml import ModelError
from ml.presets import NO_ENCODER
from ml.terms.embedder import DEFAULT_EMBEDDER, Embedder, download, folder_of


def embedder_name() -> str:
    """Empty if there is to be none."""
    name: str = settings.SUTURE_EMBEDDER or settings.SUTURE_ENCODER or DEFAULT_EMBEDDER
    return "" if name.lower() == NO_ENCODER else name


def embedder_at_hand() -> Embedder | None:
    """If it is on this machine. A request never waits for a download."""
    with suppress(ModelError):
        if (name := embedder_name()) and (folder := folder_of(name)):
            return _loaded(folder)
    return None


def fetch_embedder() -> Embedder:
    return _loaded(download(embedder_name()))


@lru_cache(maxsize=1)
def _loaded(folder: Path) -> Embedder:
    return Embedder(folder)
