"""Adding, replacing, finding and removing terminologies."""

import re
from typing import Any
from urllib.parse import urlsplit

from django.db import transaction
from django.utils import timezone

from annotator.errors import ConflictError, UserError
from annotator.terminology.fhir import ALL_OF_SNOMED, FhirServer
from annotator.terminology.models import LONGEST_NAME, Terminology, terminologies_folder
from annotator.wording import count

_NAME = re.compile(rf"[A-Za-z0-9][A-Za-z0-9_.-]{{0,{LONGEST_NAME - 1}}}")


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
        _discard_file(old)
    return new


def connect_server(*, name: str, url: str, value_set: str = "", release: str = "") -> Terminology:
    """It has to answer now, so that a wrong address never replaces a terminology that works."""
    name, url, value_set = checked_name(name), url.strip(), value_set.strip() or ALL_OF_SNOMED
    try:
        parts = urlsplit(url)
        is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound or not re.fullmatch(r"[!-~]+", url) or set("?#@") & set(url):
        raise UserError(
            "A FHIR server's address is its base, with no password or query in it: "
            "https://terminology.example.org/fhir."
        )
    system, version = FhirServer(url, value_set).probe()
    where = {"url": url, "value_set": value_set, "system": system}
    return put_in_use(name=name, release=release or version, kind="FHIR", **where)


@transaction.atomic
def remove_terminology(*, terminology: Terminology, force: bool = False) -> None:
    if not force and (labels := terminology.bindings.count()):
        raise ConflictError(
            f"{terminology.name} is in use, by {count(labels, 'label')}. Without it, mentions keep "
            "their codes, but each label's choice of terminology and branch is lost."
        )
    _discard_file(terminology)
    terminology.delete()


def _discard_file(terminology: Terminology) -> None:
    if terminology.file_name:
        file = terminologies_folder() / terminology.file_name
        transaction.on_commit(lambda: file.unlink(missing_ok=True))
