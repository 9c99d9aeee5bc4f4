from typing import Any

from django.db import migrations

SQLITE = [
    """CREATE VIRTUAL TABLE finding_trigrams USING fts5 (
        text, content = '', detail = none, columnsize = 0, tokenize = trigram
    )""",
    "CREATE TABLE finding_indexed (last_id INTEGER NOT NULL)",
    "INSERT INTO finding_indexed VALUES (0)",
]
# An operator may have withheld the extension. Searching then reads every text.
POSTGRESQL = [
    """DO $$ BEGIN
        CREATE EXTENSION IF NOT EXISTS pg_trgm;
        CREATE INDEX by_trigrams ON corpus_document USING gin (upper(text) gin_trgm_ops);
    EXCEPTION WHEN insufficient_privilege OR feature_not_supported OR undefined_file
        OR undefined_object THEN NULL;
    END $$"""
]


def create(apps: Any, editor: Any) -> None:
    for statement in SQLITE if editor.connection.vendor == "sqlite" else POSTGRESQL:
        editor.execute(statement, params=None)


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0018_spellings_and_short_names"),
        ("finding", "0002_bulk_changes_move_out"),
    ]

    operations = [migrations.RunPython(create)]
