"""Adding, replacing, finding and removing terminologies."""

import re
from typing import Any
from urllib.parse import urlsplit

from django.db import transaction
from django.utils import timezone

from annotator.errors import ConflictError, UserError
from annotator.terminology.client_secrets import secret_path, store_secret
from annotator.terminology.fhir import ALL_OF_SNOMED, FhirServer
from annotator.terminology.fhir_client import Credentials
from annotator.terminology.models import LONGEST_NAME, Terminology, terminologies_folder
from annotator.wording import count

_NAME = re.compile(rf"[A-Za-z0-9][A-Za-z0-9_.-]{{0,{LONGEST_NAME - 1}}}")
_LANGUAGE = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]+)*")
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


def checked_name(typed: str) -> str:
    """brat writes it before a colon and the code, so blanks become underscores."""
    if not _NAME.fullmatch(name := "_".join(typed.split())):
        raise UserError(
            f"A terminology's name has up to {LONGEST_NAME} letters from A to Z, digits, dots, "
            "dashes and underscores, such as SNOMED_CT."
        )
    return name


def find_terminology(name: str) -> Terminology:
    if found := Terminology.objects.filter(name__iexact="_".join(name.split())).first():
        return found
    known = ", ".join(Terminology.objects.values_list("name", flat=True))
    advice = f"There are: {known}." if known else "`suture terminology load` adds one."
    raise UserError(f"There is no terminology named “{name}”. {advice}")


@transaction.atomic
def put_in_use(*, name: str, release: str, **fields: Any) -> Terminology:
    """In place of any of that name. A release with no name of its own is known by today's date."""
    old = Terminology.objects.select_for_update().filter(name__iexact=name).first()
    release = " ".join(release.split())[:100] or timezone.now().date().isoformat()
    new = Terminology(name=name, release=release, **fields)
    if old:
        new.pk, new.name = old.pk, old.name
    new.save()
    if old:
        _discard_files(old)
    return new


def check_name_is_free(name: str) -> None:
    if old := Terminology.objects.filter(name__iexact=name).first():
        raise ConflictError(f"There already is {old.name} ({old.kind}, release {old.release}).")


def connect_server(
    *,
    name: str,
    url: str,
    value_set: str = "",
    release: str = "",
    language: str = "",
    token_url: str = "",
    client_id: str = "",
    client_secret: str = "",
    scope: str = "",
) -> Terminology:
    """It has to answer now, so that a wrong address never replaces a terminology that works."""
    name, url, value_set = checked_name(name), url.strip(), value_set.strip() or ALL_OF_SNOMED
    if not _is_address(url) or "?" in url:
        raise UserError(
            "A FHIR server's address is its base, with no password or query in it: "
            "https://terminology.example.org/fhir."
        )
    if (language := language.strip().replace("_", "-")) and not _LANGUAGE.fullmatch(language):
        raise UserError("A FHIR server's language is a tag, such as en-AU.")
    client = {"token_url": token_url.strip(), "client_id": client_id.strip(), "scope": scope}
    credentials = None
    if client_secret or any(client.values()):
        credentials = Credentials(client_secret=client_secret, **client)
        check_credentials(url, credentials)
    system, version = FhirServer(url, value_set, "", language, credentials).probe()
    where = {"url": url, "value_set": value_set, "system": system, "language": language}
    secret_name = store_secret(client_secret) if credentials else ""
    return put_in_use(
        name=name,
        release=release or version,
        kind="FHIR",
        secret_name=secret_name,
        **where,
        **client,
    )


def check_credentials(url: str, credentials: Credentials) -> None:
    if not (credentials.token_url and credentials.client_id and credentials.client_secret):
        raise UserError("To log in, give the token address, the client's id and its secret.")
    if not _is_address(credentials.token_url):
        raise UserError(
            "A token address has no password in it: https://login.example.org/oauth2/token."
        )
    for parts in map(urlsplit, (credentials.token_url, url)):
        if parts.scheme != "https" and parts.hostname not in _THIS_MACHINE:
            raise UserError(f"{parts.netloc} needs https, since a secret or a token is sent there.")


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return False
    return bool(is_sound and re.fullmatch(r"[!-~]+", url) and not set("#@") & set(url))


@transaction.atomic
def remove_terminology(*, terminology: Terminology, force: bool = False) -> None:
    if not force and (labels := terminology.bindings.count()):
        raise ConflictError(
            f"{terminology.name} is in use, by {count(labels, 'label')}. Without it, mentions keep "
            "their codes, but each label's choice of terminology and branch is lost."
        )
    _discard_files(terminology)
    terminology.delete()


def _discard_files(terminology: Terminology) -> None:
    if terminology.file_name:
        file = terminologies_folder() / terminology.file_name
        transaction.on_commit(lambda: file.unlink(missing_ok=True))
    if terminology.secret_name:
        secret = secret_path(terminology.secret_name)
        transaction.on_commit(lambda: secret.unlink(missing_ok=True))
