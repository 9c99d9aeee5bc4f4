"""Suggestions for texts that are posted and not kept. A worker makes the whole file."""

import json
import logging
from collections.abc import Generator, Sequence
from threading import BoundedSemaphore

import ml
from annotator.coding.bindings import bindings_by_label
from annotator.corpus.models import Project
from annotator.errors import UnavailableError, UserError
from annotator.formats.export_files import FORMATS, Corpus
from annotator.formats.export_writing import as_download
from annotator.formats.predicted import predicted_document
from annotator.formats.records import File
from annotator.learning.packaging import packaged
from annotator.learning.suggestions.details import DetailSuggestions
from annotator.learning.suggestions.parcels import ask_a_worker
from annotator.learning.suggestions.predictor import model_of
from annotator.learning.training.exchange import lending_version
from annotator.projects.description import scheme_of

logger = logging.getLogger(__name__)
MOST_TEXTS, MOST_CHARACTERS = 200, 100_000
_waiting = BoundedSemaphore(3)  # so that scripts leave threads for people
_FILE, _FAULT = b"+", b"-"  # an answer's first byte


def predicted_file(project: Project, named: Sequence[tuple[str, str]], format_: str) -> bytes:
    lending_version(project)
    if sum(len(text) for _, text in named) > MOST_CHARACTERS:
        raise UserError(f"Send at most {MOST_CHARACTERS:,} characters a request.")
    if not _waiting.acquire(blocking=False):
        raise UnavailableError("Three such requests are under way. Try again in a moment.")
    try:
        answer = ask_a_worker(project, json.dumps([named, format_]).encode())
    finally:
        _waiting.release()
    if answer.startswith(_FAULT):
        raise UnavailableError(answer[1:].decode())
    return answer[1:]


def answer(project: Project, question: bytes) -> bytes:
    named, format_ = json.loads(question)
    try:
        return _FILE + b"".join(as_download(lambda: _files(project, named, format_), format_)[0])
    except (UserError, ml.ModelError) as error:
        return _FAULT + str(error).encode()
    except Exception as error:  # torch and the tokenizers have no one class of error
        logger.warning("The model failed on posted texts (%s)", type(error).__name__)
        return _FAULT + f"The model failed on these texts ({type(error).__name__}).".encode()


def _files(project: Project, named: list[list[str]], format_: str) -> Generator[File, None, None]:
    """A bound terminology ranks the codes, as in the editor."""
    model, source = model_of(lending_version(project)), DetailSuggestions(project)
    bound = {x.terminology.name for some in bindings_by_label(project).values() for x in some}
    known = packaged(project, without_codes_of=bound)
    documents = []
    for (name, text), opinion in zip(named, model.weigh([x for _, x in named]), strict=True):
        suggestions = known.finished(text, opinion, model.heads)
        codes = source.codes(None, text, [x.mention for x in suggestions])
        documents.append(predicted_document(name, text, suggestions, known.releases, codes))
    corpus = Corpus(documents, scheme_of(project), are_suggested=True, is_transient=True)
    yield from FORMATS[format_].files(corpus)
