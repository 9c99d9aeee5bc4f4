"""Having a model read a batch of documents, or the next piece of a long one.

A document that the model fails on is marked and passed over. If it fails on a plain sentence too,
the model is at fault, and the job fails.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from django.db import transaction

import ml
from annotator.annotations.models import AnnotationSet
from annotator.annotations.selectors import mentions_in
from annotator.formats.limits import MENTIONS_PER_DOCUMENT
from annotator.jobs.runner import NoRoomError
from annotator.learning.detail_scheme import detail_scheme
from annotator.learning.models import ModelVersion
from annotator.learning.queue.variety import variety_of
from annotator.learning.suggestions import storage
from annotator.learning.suggestions.claims import claimed
from annotator.learning.suggestions.phrase_memory import memory_of
from annotator.learning.suggestions.storage import Prediction
from annotator.tuning import limit_compiled_shapes
from ml.details.layout import Layout
from ml.details.scheme import Scheme
from ml.details.suggesting import Suggester, with_annotated
from ml.pieces import piece_at

logger = logging.getLogger(__name__)
PIECE_CHARACTERS = 10_000
_PLAIN_SENTENCE = "I had muscle pain and fatigue."
_TOO_MANY = f"It would have more than the {MENTIONS_PER_DOCUMENT:,} mentions that a document holds."
_PROJECTS_KEPT = 3
_loaded: dict[int, tuple[Path, ml.Model]] = {}  # by project, the latest last


def model_of(version: ModelVersion) -> ml.Model:
    """A process keeps one model loaded for each of the last few projects that it has read for."""
    folder, model = _loaded.pop(version.project_id, (None, None))
    if model is None or folder != version.folder:
        del model  # its memory then serves the next one
        for project in list(_loaded)[: 1 - _PROJECTS_KEPT]:
            del _loaded[project]
        model = _load(version.folder)
    _loaded[version.project_id] = version.folder, model
    return model


def _load(folder: Path) -> ml.Model:
    limit_compiled_shapes()
    try:  # without one, importing torch stops half-way, and can't be tried again
        TemporaryDirectory().cleanup()
    except OSError as error:
        raise NoRoomError(
            "The model needs a folder for temporary files, and none has room."
        ) from error
    model = ml.load(folder)
    model.weigh([_PLAIN_SENTENCE])
    return model


class Predictor:
    def __init__(self, version: ModelVersion, confirm: Callable[[], None]) -> None:
        """`confirm` raises if what has been read is no longer wanted."""
        self._version, self._confirm = version, confirm
        # Before any claim, so that no document is blamed if loading kills the worker.
        self._model = model_of(version)
        self._variety = variety_of(version.project)

    def read_batch(self, ids: list[int]) -> int:
        """Return how many of the documents no longer wait."""
        with claimed(self._version, ids) as texts:
            if not texts:
                return 0
            try:
                opinions = self._model.weigh(list(texts.values()))
            except Exception as error:  # torch and the tokenizers have no one class of error
                cause = _cause(error)
            else:
                self._store(texts, dict(zip(texts, opinions, strict=True)))
                return len(texts)
        self._model.weigh([_PLAIN_SENTENCE])
        if len(texts) > 1:
            return sum(self.read_batch([pk]) for pk in texts)
        self.pass_over(next(iter(texts)), cause)
        return 1

    def read_piece(self, pk: int) -> float | None:
        """Return the share of the document that is done with, or None if it can't be claimed."""
        with claimed(self._version, [pk]) as texts:
            if not texts:
                return None
            text, (start, before) = texts[pk], storage.read_so_far(self._version, pk)
            try:
                opinion, end = self._model.weigh_piece(text, start, PIECE_CHARACTERS)
            except Exception as error:
                cause = _cause(error)
            else:
                if before + len(opinion.suggestions) <= MENTIONS_PER_DOCUMENT:
                    self._store_piece(pk, text, (start, end), opinion)
                    return end / len(text)
                cause = _TOO_MANY
        self._model.weigh([_PLAIN_SENTENCE])
        self.pass_over(pk, cause)
        return 1

    def pass_over(self, pk: int, cause: str) -> None:
        logger.warning("Document %d is passed over", pk)
        with self._storing():
            storage.store_failure(self._version, pk, cause)

    def _store(self, texts: dict[int, str], opinions: dict[int, ml.Opinion]) -> None:
        found = {pk: self._prediction(pk, texts[pk], opinion) for pk, opinion in opinions.items()}
        with self._storing():
            storage.store_documents(self._version, texts, found, self._variety)

    def _store_piece(self, pk: int, text: str, span: tuple[int, int], opinion: ml.Opinion) -> None:
        found = self._prediction(pk, text, opinion, span)
        with self._storing():
            if storage.store_piece(self._version, pk, *span, found) and span[1] == len(text):
                storage.join_pieces(self._version, pk, text, self._variety)

    def _prediction(
        self, pk: int, text: str, opinion: ml.Opinion, piece: tuple[int, int] | None = None
    ) -> Prediction:
        """Details are for all that the page will show, also for what is annotated already."""
        heads, scheme = self._model.heads, self._scheme
        if heads is None or opinion.vectors is None:
            return Prediction.of(text, opinion)
        reference = AnnotationSet.objects.filter(document=pk, is_reference=True).first()
        own = (
            [ml.Mention(x.label, x.fragments) for x in mentions_in(reference)] if reference else []
        )
        suggested = [x.renamed(scheme.renamed_labels) for x in opinion.suggestions]
        if piece:
            layout = Layout(piece_at(text, 0, piece[0], piece[1] - piece[0])[0])
        else:
            layout = Layout.of(text)
            suggested = memory_of(self._version.project).suggest(text, suggested, own)
        mentions = with_annotated(text, own, suggested)
        suggester = Suggester(layout, mentions, scheme)
        chances = suggester.chances(heads, opinion.vectors)
        details = suggester.likeliest(heads, chances)
        bare = layout.place(mentions).keys() - {x.detail.mention for x in details}
        details += [ml.SuggestedDetail(ml.Detail("", "", x), 0) for x in bare]
        return Prediction.of(text, opinion, details, chances)

    @cached_property
    def _scheme(self) -> Scheme:
        return detail_scheme(self._version.project)

    @contextmanager
    def _storing(self) -> Iterator[None]:
        with transaction.atomic():
            self._confirm()
            yield


def _cause(error: Exception) -> str:
    said = str(error) if isinstance(error, ml.ModelError) else f"{type(error).__name__}: {error}"
    lacks_memory = isinstance(error, MemoryError) or any(
        words in said for words in ("allocate memory", "could not create a primitive")
    )
    return "The worker has too little memory for it." if lacks_memory else said[:200]
