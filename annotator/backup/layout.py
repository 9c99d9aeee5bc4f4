"""A backup is a zip that depends on no kind of database.

manifest.json            the format, the migrations that had been applied, and the tables
tables/APP.MODEL.jsonl   a row a line, as a list in the order of the manifest's columns
files/…                  models, terminologies and the secret key, as in the data folder
"""

from typing import NotRequired, TypedDict

from annotator.backup.migration_state import Migration
from annotator.wording import count

FORMAT = 1
MANIFEST = "manifest.json"
FOLDERS = ("models", "terminologies")  # what is in them never changes; it only comes and goes
SECRET_KEY = "secret-key"


class Table(TypedDict):
    columns: list[str]
    rows: int
    last_id: int | None  # that was ever given, since the audit log still names deleted rows


class Manifest(TypedDict):
    format: int
    suture: str
    created_at: str
    migrations: list[Migration]
    tables: dict[str, Table]
    files: list[str]
    faults: NotRequired[list[str]]  # what was missing or damaged when it was made


def summary(manifest: Manifest) -> str:
    named = {"team.user": "account", "corpus.project": "project", "corpus.document": "document"}
    return ", ".join(count(manifest["tables"][label]["rows"], x) for label, x in named.items())
