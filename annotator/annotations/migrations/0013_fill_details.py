"""Give every set its kind, and its details as rows: what its .ann says, with its edits over that.

Each batch of documents is a transaction, and a set with no kind is still to do. So a run that is
cut off goes on where it was.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from django.db import migrations, transaction
from django.db.models import Case, Value, When

from annotator.annotations.migrations._first_release import (
    LONGEST_NAME,
    Detail,
    declarations,
    details_in,
)
from annotator.progress import progress_bar

_AT_ONCE = 500  # documents
_ANY = ["<ANY>"]
_USUAL = {"Negated": [""], "Severity": ["mild", "moderate", "severe"]}
_OVERLAP_RULES = ("<OVERLAP>", "ENTITY-NESTING")
_MOST_VALUES = 200
_OF_EITHER = "mention_id, event_id"
_OF_A_LINK = f"{_OF_EITHER}, other_id, other_event_id"
_TABLES = {
    "event": ("event", "mention_id, brat_id"),
    "argument": ("eventargument", f"{_OF_A_LINK}, role"),
    "relation": ("relation", f"{_OF_A_LINK}, type_id"),
    "equivalence": ("equivalence", f"{_OF_EITHER}, type_id, number"),
    "attribute": ("attribute", f"{_OF_EITHER}, type_id, value"),
    "note": ("note", f"{_OF_EITHER}, name, text"),
    "question": ("question", "mention_id, text"),
    "code": ("coding", f'{_OF_EITHER}, terminology, code, term, "release"'),
}


def fill(apps: Any, editor: Any) -> None:
    with transaction.atomic():
        for project in apps.get_model("corpus", "Project").objects.filter(attribute_types=None):
            _declare_types(apps, project)
    sets = apps.get_model("editing", "AnnotationSet").objects
    due = sorted(set(sets.filter(kind="").values_list("document", flat=True)))
    filler = _Filler(apps, editor.connection)
    with progress_bar() as show:
        for start in range(0, len(due), _AT_ONCE):
            show(start, len(due), "Upgrading annotations")
            with transaction.atomic():
                filler.fill(due[start : start + _AT_ONCE])
    if editor.connection.vendor == "postgresql":  # a restore alters these tables before it commits
        editor.connection.check_constraints()


def _declare_types(apps: Any, project: Any) -> None:
    for name, values in _USUAL.items():
        project.attribute_types.create(name=name, origin="usual", applies_to=_ANY, values=values)
    events: dict[str, list[dict[str, Any]]] = {}
    attributes, relations = defaultdict(list), defaultdict(list)  # each type's lines
    for section, name, roles in declarations(project.conf_files.get("annotation.conf", "")):
        ends = {role: labels for role, labels in roles.items() if role[0] != "<"}
        if section == "events":
            events.setdefault(name, [_role(*x) for x in ends.items()])
        elif section == "attributes":
            attributes[name].append((roles.get("Arg", []), roles.get("Value") or [""]))
        elif section == "relations" and len(ends) == 2 and name not in _OVERLAP_RULES:
            usual = ["symmetric-transitive"] if name == "Equiv" else []
            properties = "-".join(roles.get("<REL-TYPE>", usual)).split("-")
            relations[name].append((*ends.values(), properties))
    for name, lines in attributes.items():
        said = {"origin": "declared", "applies_to": _joined(lines, 0), "values": _joined(lines, 1)}
        project.attribute_types.update_or_create(name=name, defaults=said)
    for name, own in relations.items():
        project.relation_types.create(
            name=name,
            origin="declared",
            sources=_joined(own, 0),
            targets=_joined(own, 1),
            is_equivalence={"symmetric", "transitive"} <= {*own[0][2]},
        )
    for label in project.labels.filter(is_event=True):
        apps.get_model("corpus", "EventType").objects.create(
            label=label, roles=events.get(label.name, [])
        )


def _joined(lines: Sequence[Sequence[Any]], at: int) -> list[str]:
    return list(dict.fromkeys(word for line in lines for word in line[at]))


def _role(key: str, takes: list[str]) -> dict[str, Any]:
    name, least, most = key, 1, 1
    if key[1:] and key[-1] in "?*+":
        name, least, most = key[:-1], int(key[-1] == "+"), 1 if key[-1] == "?" else 2
    elif found := re.fullmatch(r"(.+?)\{([0-9]{1,9})(?:-([0-9]{1,9}))?\}", key):
        name, least, most = found[1], int(found[2]), int(found[3] or found[2])
    return {"name": name, "takes": takes, "is_required": least > 0, "is_repeated": most > 1}


def _with_edits(loaded: list[Detail], edits: Iterable[Detail]) -> list[Detail]:
    """An edit named no event. It was about what the editor showed: the first of its kind.

    Another event's attribute with another value was hidden, and stays as the file has it.
    """
    details, places = list(loaded), defaultdict(list)
    for position, detail in enumerate(loaded):
        places[detail[:4]].append(position)
    for edit in edits:
        if not (positions := places[edit[:4]]):
            details.append(edit)
        for position in positions:
            own, first = loaded[position], loaded[positions[0]]
            if own is not first and edit.kind == "note":
                details[position] = own._replace(value=None)  # the edit has both texts
            elif edit.kind == "code" and edit.value == first.value:  # loading stored its release so
                details[position] = own._replace(release=edit.release)
            elif edit.kind != "attribute" or own.value == first.value:
                details[position] = own._replace(value=edit.value, release=edit.release)
    return details


class _Filler:
    def __init__(self, apps: Any, connection: Any) -> None:
        self._apps, self._connection = apps, connection
        self._types: dict[tuple[str, int, str], Any] = {}

    def _rows(self, name: str) -> Any:
        return self._apps.get_model("editing", name).objects

    def fill(self, ids: list[int]) -> None:
        documents = self._apps.get_model("corpus", "Document").objects.filter(pk__in=ids)
        columns = documents.values_list("id", "project", "ann")
        known = {pk: (project, details_in(ann), bool(ann)) for pk, project, ann in columns}
        sets = self._rows("AnnotationSet").filter(document__in=ids)
        sets.update(
            kind=Case(
                When(reviewed_at__isnull=False, then=Value("review")),
                When(annotator=None, then=Value("loaded")),
                default=Value("own"),
            )
        )
        edits = defaultdict(list)
        rows = self._rows("DetailEdit").filter(annotation_set__in=sets).order_by("id")
        for pk, *fields in rows.values_list("annotation_set", *Detail._fields[:6]):
            edits[pk].append(Detail(*fields))
        still_loaded = set(sets.filter(kind="loaded").values_list("document", flat=True))
        taken_over = [pk for pk in ids if known[pk][2] and pk not in still_loaded]
        edits |= self._bring_back_loaded_sets(taken_over)
        details = {}
        for pk, document in sets.values_list("id", "document"):
            project, loaded, _ = known[document]
            if loaded or edits[pk]:
                details[pk] = project, _with_edits(loaded, edits[pk])
            if any(
                x.other_event or (x.event and x.kind not in ("event", "argument")) for x in loaded
            ):
                self._name_events_in_the_log(pk, loaded)
        self._store(details)

    def _bring_back_loaded_sets(self, ids: list[int]) -> dict[int, list[Detail]]:
        """A first edit used to take the loaded set over. Its log says what it began with."""
        log = self._rows("EditLog").filter(annotation_set__document__in=ids, user=None, revision__gte=1)
        log = log.filter(annotation_set__kind="own").values_list(
            "annotation_set__document", "operations"
        )
        beginnings = dict(log)
        documents = self._apps.get_model("corpus", "Document").objects.filter(pk__in=beginnings)
        rows = list(documents.values_list("id", "project", "text", "first_free_number"))
        labels = self._apps.get_model("corpus", "Label").objects.filter(
            project__in={x[1] for x in rows}
        )
        heirs = {
            id_: pk
            for pk, merged in labels.values_list("id", "merged_ids")
            for id_ in (pk, *merged)
        }
        made = self._rows("AnnotationSet").bulk_create(
            self._rows("AnnotationSet").model(
                document_id=pk,
                kind="loaded",
                is_reference=False,
                next_number=number,
                skip_reason="",
            )
            for pk, _, _, number in rows
        )
        stored = self._rows("Mention").filter(annotation_set__document__in=beginnings)
        columns = stored.values_list("annotation_set__document", "fragments", "phrase")
        phrases = {(pk, str(fragments)): phrase for pk, fragments, phrase in columns}
        mentions, codes = [], {}
        for work, (pk, _, text, _) in zip(made, rows, strict=True):
            said = (Detail(**x["detail"]) for x in beginnings[pk] if "detail" in x)
            codes[work.pk] = [detail for detail in said if detail.kind == "code"]
            for x in (
                x for x in beginnings[pk] if x["kind"] == "add" and x.get("label_id") in heirs
            ):
                pieces = sorted(x["fragments"])
                words = " ".join(" ".join(text[start:end] for start, end in pieces).split())
                gaps = (text[a[1] : b[0]] for a, b in zip(pieces, pieces[1:], strict=False))
                mentions.append(
                    (
                        work.pk,
                        x["id"],
                        heirs[x["label_id"]],
                        json.dumps(x["fragments"]),
                        x["flag"],
                        any(map(str.strip, gaps)),
                        phrases.get((pk, str(x["fragments"])), words.casefold()),
                    )
                )
        self._insert(
            "mention",
            "annotation_set_id, brat_id, label_id, fragments, flag, has_gap, phrase",
            mentions,
        )
        return codes

    def _name_events_in_the_log(self, pk: int, loaded: list[Detail]) -> None:
        first = {x[:4]: x for x in reversed(loaded)}
        for edit in self._rows("EditLog").filter(annotation_set=pk):
            for said in (x["detail"] for x in edit.operations if "detail" in x):
                if own := first.get(Detail(**said)[:4]):
                    said |= {"event": own.event, "other_event": own.other_event}
            edit.save(update_fields=["operations"])

    def _store(self, details: dict[int, tuple[int, list[Detail]]]) -> None:
        mentions = self._ids("Mention", details)
        events: dict[tuple[int, str], int] = {}
        by_kind, summaries = defaultdict(list), []
        for pk, (project, own) in details.items():
            there = {""} | {
                x.event for x in own if x.kind == "event" and (pk, x.mention) in mentions
            }
            detached = {}
            for position, x in enumerate(own):
                has_ends = all((pk, id_) in mentions for id_ in (x.mention, x.other or x.mention))
                fits = x.kind in _TABLES and len(x.name) <= LONGEST_NAME
                if x.value is not None and has_ends and fits and there >= {x.event, x.other_event}:
                    by_kind[x.kind].append((project, pk, position, x))
                else:
                    detached[position] = x
            summaries.append((len(own), json.dumps(detached), pk))
        for kind, (table, columns) in _TABLES.items():
            rows = []
            for project, pk, position, x in by_kind[kind]:
                ends = [mentions[pk, x.mention], events.get((pk, x.event))]
                ends += [mentions[pk, x.other], events.get((pk, x.other_event))] if x.other else []
                ends = ends[:1] if kind in ("event", "question") else ends
                rows.append((pk, position, *ends, *self._own_columns(project, x)))
            self._insert(table, f"annotation_set_id, position, {columns}", rows)
            if kind == "event" and rows:
                events = self._ids("Event", details)
        if by_kind["argument"]:
            self._learn_roles(list(details))
        with self._connection.cursor() as cursor:
            cursor.executemany(
                "UPDATE editing_annotationset SET detail_count = %s, detached_details = %s "
                "WHERE id = %s",
                summaries,
            )

    def _learn_roles(self, set_ids: list[int]) -> None:
        """Give the types of event the roles that their events use, and that they lack."""
        arguments = self._rows("EventArgument").filter(annotation_set__in=set_ids)
        types = self._apps.get_model("corpus", "EventType").objects
        for label, role in sorted(set(arguments.values_list("mention__label", "role"))):
            stem = role.rstrip("0123456789") or role
            for type_ in types.filter(label=label):
                if not any(x["name"] in (role, stem) for x in type_.roles):
                    type_.roles.append(_role(f"{stem}*", _ANY) | {"is_learned": True})
                    type_.save()

    def _own_columns(self, project: int, x: Detail) -> tuple[object, ...]:
        match x.kind:
            case "event":
                return (x.event,)
            case "argument":
                return (x.name,)
            case "relation":
                return (self._relation_type(project, x),)
            case "equivalence":
                return self._relation_type(project, x), x.group
            case "attribute":
                return self._attribute_type(project, x), x.value
            case "note":
                return x.name, x.value
            case "question":
                return (x.value,)
        return *x.name.split(":", 1), x.value, x.release

    def _relation_type(self, project: int, x: Detail) -> Any:
        ends = {"sources": _ANY, "targets": _ANY, "is_equivalence": x.kind == "equivalence"}
        return self._type("RelationType", project, x.name, ends).pk

    def _attribute_type(self, project: int, x: Detail) -> Any:
        type_ = self._type("AttributeType", project, x.name, {"applies_to": _ANY, "values": []})
        is_new = x.value not in type_.values and len(type_.values) < _MOST_VALUES
        if type_.origin == "usual" or (type_.origin == "used" and is_new):
            type_.origin, type_.values = (
                "used",
                [*type_.values, x.value] if is_new else type_.values,
            )
            type_.save()
        return type_.pk

    def _type(self, model: str, project: int, name: str, defaults: dict[str, Any]) -> Any:
        if (model, project, name) not in self._types:
            self._types[model, project, name], _ = self._apps.get_model(
                "corpus", model
            ).objects.get_or_create(
                project_id=project, name=name, defaults={"origin": "used", **defaults}
            )
        return self._types[model, project, name]

    def _ids(self, model: str, set_ids: Iterable[int]) -> dict[tuple[int, str], int]:
        rows = self._rows(model).filter(annotation_set__in=list(set_ids))
        return {
            (pk, id_): own for pk, id_, own in rows.values_list("annotation_set", "brat_id", "id")
        }

    def _insert(self, table: str, columns: str, rows: Sequence[Sequence[object]]) -> None:
        if rows:
            places = ", ".join(["%s"] * len(rows[0]))
            with self._connection.cursor() as cursor:
                cursor.executemany(
                    f"INSERT INTO editing_{table} ({columns}) VALUES ({places})", rows
                )


class Migration(migrations.Migration):
    atomic = False
    dependencies = [("editing", "0012_details_as_rows")]
    operations = [migrations.RunPython(fill)]
