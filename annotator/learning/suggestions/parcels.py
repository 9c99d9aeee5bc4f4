"""Handing posted texts to a worker, and its answer back, without storing either.

The broker and the database both write to disk. So the two processes each make a key that never
leaves their memory, agree on a secret through the parcel's row (X25519), and put only ciphertext
there. The row goes with the request, and nobody can read what remains of it in a log or a backup.

    web: row with its public key, and a message  →  worker: its public key
    web: the sealed question                     →  worker: the sealed answer
"""

import os
import time
import uuid
from collections.abc import Callable
from datetime import timedelta

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from django.db.models import QuerySet
from django.utils import timezone

from annotator.corpus.models import Project
from annotator.errors import UnavailableError
from annotator.jobs.kinds import GENERAL
from annotator.jobs.presence import has_worker
from annotator.jobs.services import publish
from annotator.learning.models import Parcel

_PATIENCE = 120  # seconds that a request waits for a worker, and again for its answer
_HANDSHAKE = 10  # seconds that a worker waits for the question
_NONCE = 12  # bytes


class _Seal:
    def __init__(self, own: X25519PrivateKey, other: bytes) -> None:
        secret = own.exchange(X25519PublicKey.from_public_bytes(other))
        self._cipher = AESGCM(HKDF(SHA256(), 32, salt=None, info=b"parcel").derive(secret))

    def closed(self, content: bytes) -> bytes:
        nonce = os.urandom(_NONCE)
        return nonce + self._cipher.encrypt(nonce, content, None)

    def opened(self, sealed: bytes) -> bytes:
        return self._cipher.decrypt(sealed[:_NONCE], sealed[_NONCE:], None)


def ask_a_worker(project: Project, question: bytes) -> bytes:
    if not has_worker(GENERAL):
        raise UnavailableError("No worker is running.")
    key, id_ = X25519PrivateKey.generate(), uuid.uuid4()
    Parcel.objects.create(id=id_, project=project, sender_key=key.public_key().public_bytes_raw())
    row = Parcel.objects.filter(pk=id_)
    try:
        if not publish("suture.answer_parcel", str(id_), GENERAL):
            raise UnavailableError("The broker can't be reached. Try again in a moment.")
        if theirs := _awaited(row, "worker_key", _PATIENCE):
            seal = _Seal(key, theirs)
            row.update(question=seal.closed(question))
            if answer := _awaited(row, "answer", _PATIENCE):
                return seal.opened(answer)
        raise UnavailableError("No worker answered in time. Try again, or send fewer texts.")
    finally:
        row.delete()


def answer_parcel(id_: str, answer: Callable[[Project, bytes], bytes]) -> None:
    key, row = X25519PrivateKey.generate(), Parcel.objects.filter(pk=id_)
    if not row.filter(worker_key=None).update(worker_key=key.public_key().public_bytes_raw()):
        return
    question = _awaited(row, "question", _HANDSHAKE)
    if question and (parcel := row.select_related("project").first()):
        seal = _Seal(key, bytes(parcel.sender_key))
        row.update(question=None, answer=seal.closed(answer(parcel.project, seal.opened(question))))


def discard_old_parcels() -> None:
    """Those of a web process that was killed."""
    old = Parcel.objects.filter(created_at__lt=timezone.now() - timedelta(seconds=3 * _PATIENCE))
    if old.exists():
        old.delete()


def _awaited(row: QuerySet[Parcel], column: str, seconds: float) -> bytes | None:
    ends_at = time.monotonic() + seconds
    while (found := list(row.values_list(column, flat=True))) and time.monotonic() < ends_at:
        if found[0] is not None:
            return bytes(found[0])
        time.sleep(0.02)
    return None
