"""Which authorities Suture trusts when it connects to a server: those that the system trusts."""

import ssl
from collections.abc import Iterator
from typing import Any

import truststore
from requests import Session
from requests.adapters import HTTPAdapter

_UNKNOWN_AUTHORITY = (2, 18, 19, 20, 21)  # among OpenSSL's X509_V_ERR codes


def system_context() -> ssl.SSLContext:
    """Python's own default misses the store of macOS, and requests has a list of its own."""
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


class _SystemAdapter(HTTPAdapter):
    def build_connection_pool_key_attributes(self, *args: Any, **kwargs: Any) -> Any:
        host, options = super().build_connection_pool_key_attributes(*args, **kwargs)
        return host, options | {"ssl_context": system_context()}


def trust_the_system(session: Session) -> None:
    """Add the system's authorities to requests' own list, or to REQUESTS_CA_BUNDLE."""
    session.mount("https://", _SystemAdapter())


def connection_fault(error: BaseException) -> str:
    """Why a connection failed, in the words of the innermost error, which libraries wrap."""
    cause = [error, *(x for x in _causes(error) if isinstance(x, OSError))][-1]
    if isinstance(cause, ssl.SSLCertVerificationError):
        said = f"its certificate is not trusted: {cause.verify_message.rstrip('.')}"
        if cause.verify_code in _UNKNOWN_AUTHORITY:
            said += "; add its authority to the system's certificates, or name it in SSL_CERT_FILE"
        return said
    if isinstance(cause, TimeoutError):
        return "it did not answer in time"
    return getattr(cause, "strerror", None) or str(cause) or type(cause).__name__


def _causes(error: BaseException) -> Iterator[BaseException]:
    while cause := error.__cause__ or error.__context__:
        yield (error := cause)
