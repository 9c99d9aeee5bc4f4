"""A project of invented documents with a team, made inside `suture shell`."""

import json
import random
import tempfile
import uuid
from bisect import bisect_right
from importlib.resources import files
from pathlib import Path

from django.core.management import call_command
from django.db import connection, transaction
from django.test import Client

from annotator.accounts.models import User
from annotator.accounts.tokens import create_token
from annotator.corpus.models import Project
from annotator.database.rows import insert_rows
from annotator.demo.documents import demo_documents
from annotator.jobs.models import Job
from annotator.learning.models import LabelError, ModelVersion, Preannotation, Suggestion, Triggers
from annotator.team.invitations import invite
from annotator.terminology.models import Terminology
from ml import Example, Mention

_LINES = 6  # of the demo, in a document


def stage(documents: int, accepted: int, annotators: int, *, suggested: bool) -> None:
    """It prints the logins' cookies, the administrator's first."""
    rng, lines = random.Random(0), _demo_lines()
    examples = [_joined(rng.sample(lines, _LINES)) for _ in range(documents)]
    administrator = User.objects.create_superuser("administrator")
    with tempfile.TemporaryDirectory() as folder:
        for number, example in enumerate(examples[:accepted]):
            Path(folder, f"done-{number}.txt").write_text(example.text)
            Path(folder, f"done-{number}.ann").write_text(_ann(example))
        call_command("load", "Team", folder, "--accepted")
        rows = ({"id": str(n), "text": x.text} for n, x in enumerate(examples) if n >= accepted)
        (file := Path(folder, "open.jsonl")).write_text("\n".join(map(json.dumps, rows)))
        call_command("load", "Team", str(file))
    project = Project.objects.get()
    Triggers.objects.update_or_create(project=project, defaults={"after_documents": 0})
    if suggested:
        _suggest(project, examples, rng)
    people = [User.objects.create_user(f"annotator-{number}") for number in range(annotators)]
    for person in people:
        project.memberships.create(user=person, role="annotator")
    if connection.vendor == "postgresql":  # as its own autovacuum does within a minute
        connection.cursor().execute("VACUUM ANALYZE")
    print(json.dumps([_login(person) for person in (administrator, *people)]))


def furnish() -> None:
    """Adds one of everything that a route can name, and prints the ids."""
    project, user = Project.objects.get(), User.objects.get()
    call_command("terminology", "load", "Demo", str(files("annotator.demo") / "terms.csv"))
    label, document = project.labels.get(name="ADR"), project.documents.earliest("id")
    binding = label.bindings.create(terminology=Terminology.objects.get())
    colleague = User.objects.create_user("colleague")
    project.memberships.create(user=colleague, role="annotator")
    for person in (colleague, User.objects.create_user("another")):
        document.annotation_sets.create(
            kind="own", annotator=person, status="accepted", is_reference=False, next_number=1
        )
    invite(by=user)
    create_token(user=user, name="Script")
    work = document.annotation_sets.get(is_reference=True)
    dispute = LabelError.objects.create(
        annotation_set=work, strength=9, annotated=[], proposed=[["ADR", [[0, 1]]]]
    )
    ids = {
        **dict.fromkeys(("project_id", "number", "invitation_id", "token_id", "job_id"), 1),
        "document_id": document.pk,
        "label_id": label.pk,
        "binding_id": binding.pk,
        "terminology_id": binding.terminology_id,
        "load_id": Job.objects.get(project=None).pk,
        "user_id": colleague.pk,
        "dispute_id": dispute.pk,
        "upload_id": project.uploads.create(user=user).pk,
        "change_id": project.bulk_changes.create(
            id=uuid.uuid4(), user=user, kind="labelling", label=label, phrase="rash"
        ).pk,
    }
    print(json.dumps(ids, default=str))


def _demo_lines() -> list[Example]:
    found: list[Example] = []
    for document in demo_documents():
        lines = document.text.splitlines(keepends=True)
        starts = [sum(map(len, lines[:number])) for number in range(len(lines))]
        own: list[list[Mention]] = [[] for _ in lines]
        for mention in document.annotations.mentions if document.annotations else ():
            at = bisect_right(starts, mention.fragments[0][0]) - 1
            own[at].append(_shifted(Mention(mention.label, mention.fragments), -starts[at]))
        found += map(Example, lines, own)
    return found


def _shifted(mention: Mention, by: int) -> Mention:
    return Mention(mention.label, tuple((s + by, e + by) for s, e in mention.fragments))


def _joined(lines: list[Example]) -> Example:
    text, mentions = "", []
    for line in lines:
        mentions += [_shifted(mention, len(text)) for mention in line.mentions]
        text += line.text
    return Example(text, mentions)


def _ann(example: Example) -> str:
    return "".join(
        f"T{n}\t{m.label} {';'.join(f'{s} {e}' for s, e in m.fragments)}\t{m.quote(example.text)}\n"
        for n, m in enumerate(example.mentions, start=1)
    )


@transaction.atomic
def _suggest(project: Project, examples: list[Example], rng: random.Random) -> None:
    """The rows that a worker would write, which would take it an hour."""
    report = {"preset": "fast", "encoder": "none", "notice": "", "mentions": 1, "out_of_reach": 0}
    version = ModelVersion.objects.create(
        project=project,
        number=1,
        is_current=True,
        folder_name="none",
        is_pruned=True,
        settings={},
        report=report,
        snapshot={"train": [], "holdout": []},
    )
    named = project.documents.filter(status="open").values_list("id", "name")
    found, labels = {pk: examples[int(name)] for pk, name in named}, project.label_ids()
    insert_rows(
        Preannotation,
        ("document_id", "model_version_id", "doubt", "worth", "interest"),
        (
            (
                pk,
                version.pk,
                rng.random(),
                rng.random(),
                json.dumps(dict.fromkeys(x.text.lower().split()[:20], 0.5)),
            )
            for pk, x in found.items()
        ),
    )
    insert_rows(
        Suggestion,
        ("preannotation_id", "label_id", "fragments", "confidence", "alternatives"),
        (
            (pk, labels[m.label], json.dumps(m.fragments), 0.8, "[]")
            for pk, x in found.items()
            for m in x.mentions
        ),
    )


def _login(person: User) -> str:
    client = Client()
    client.force_login(person)
    return client.cookies["suture_session"].value
