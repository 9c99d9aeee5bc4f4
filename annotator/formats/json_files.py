"""JSON and JSON Lines: plain records, Suture's own, and doccano's and Label Studio's exports."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import count as numbers
from itertools import islice
from typing import Any

from annotator.formats import label_studio, limits
from annotator.formats.columns import ColumnChoice, Columns, choose_columns
from annotator.formats.document_fields import apply_fields
from annotator.formats.guessed_spans import placed
from annotator.formats.identifiers import is_identifier
from annotator.formats.json_lines import MARK, OwnRecords
from annotator.formats.names import last_part, split_extension
from annotator.formats.negatives import Reading, Ruling, Survey, Verdict
from annotator.formats.plain_text import BOM, read_lines, read_text
from annotator.formats.records import FormatError, Incoming, ReadItem, Remark
from annotator.formats.sources import Entry
from annotator.formats.spans import (
    Foreign,
    Progress,
    annotations_of,
    objects,
    reader_name,
    separate,
)
from annotator.formats.tables import document_of
from annotator.formats.threads import Record, Records, is_detail, with_posts
from annotator.wording import count

_DEEPEST = 3  # levels of objects that become columns of their own
IF_ALL_READ = "If every text was read, say so (on the command line, with --all-read)."
_ONLY_AN_ADDRESS = (
    "Its text is the address of a file that Label Studio did not export. Put that file's content "
    "in its place."
)


def _records_of(entry: Entry, chosen: str | None) -> tuple[Records, str]:
    """The file's records, and the key of their posts if those stand in their place."""
    if is_json_lines(entry):
        return with_posts(lambda: records_by_line(entry), chosen)
    items = _items_of_whole(entry, chosen)
    return with_posts(
        lambda: (_record(x, f"{entry.where}, record {n}") for n, x in enumerate(items, 1)), chosen
    )


def _readings(record: Mapping[str, Any], *, is_suggested: bool = False) -> list[Foreign]:
    """Only a task of Label Studio can hold more than one."""
    has_own = {"text", "label", "labels", "entities", "spans"} & set(record)
    if isinstance(record.get("data"), dict) and not has_own:
        return label_studio.whole_task(
            label_studio.predicted_task(record) if is_suggested else record
        )
    read = separate(record)
    read = label_studio.flat_task(read) if "annotation_id" in record else read
    return [label_studio.with_unread_spans(read)]


def survey_of(entry: Entry, records: Records | None = None, chosen: str | None = None) -> Survey:
    """Which of a file's records have spans, which an empty list of them, and whose they are."""
    survey, stem, counter = Survey(entry.where), split_extension(entry.path)[0], numbers(1)
    member = reader_name(last_part(stem))  # doccano names a file for its member
    try:
        for ordinal, found in enumerate((records or _records_of(entry, chosen)[0])(), start=1):
            if isinstance(found, FormatError):
                survey.is_damaged = True
            elif MARK in found[1] and ordinal == 1:
                break  # Suture's own records state their status
            elif MARK not in found[1]:
                for one, number in zip(_readings(found[1]), counter, strict=False):
                    if one.spans is not None:
                        reader = member if one.reader is None else one.reader
                        reading = Reading(reader, f"{stem}/{ordinal}")
                        survey.add(number, _key(one, found[0]), one, reading)
    except FormatError:  # which is reported when the file is read
        survey.is_damaged = True
    return survey


def _key(foreign: Foreign, where: str) -> int:
    """The same for the records of one document: they have its id, and their longest string."""
    strings = (value for value in foreign.fields.values() if isinstance(value, str))
    text = foreign.fields.get("text") or max(strings, key=len, default="")
    return hash((str(foreign.fields.get("id", where)), str(text)))


def read_json(
    entry: Entry,
    choice: ColumnChoice,
    ruling: Ruling,
    *,
    text_only: bool,
    labels: frozenset[str] | None,
    as_suggestions: bool = False,
    records: Records | None = None,
) -> Iterator[ReadItem]:
    """`records` stand for the file's own where it is no JSON, as Label Studio's CSV is not."""
    records, posts = (records, "") if records else _records_of(entry, choice.text)
    others = (r[1] for r in records() if not isinstance(r, FormatError) and MARK not in r[1])
    rows = (_flat(_readings(record)[0].fields) for record in others)
    columns = choose_columns(rows, choice, entry.where) or Columns("text", None)
    stem, counter = split_extension(entry.path)[0], numbers(1)
    own = OwnRecords(text_only=text_only, labels=labels)
    ordinal = unconfirmed = elsewhere = 0
    left_out: dict[str, None] = {}
    for ordinal, found in enumerate(records(), start=1):
        if isinstance(found, FormatError):
            yield found
            continue
        where, record = found
        if MARK in record:
            try:
                yield from own.read(record, where)
            except FormatError as error:
                yield error
            continue
        readings = _readings(record, is_suggested=as_suggestions)
        if text_only or as_suggestions:
            readings = [x for x in readings if x.spans or x.reader == ""][-1:] or readings[-1:]
        for foreign, number in zip(readings, counter, strict=False):
            left_out |= dict.fromkeys(foreign.left_out)
            verdict = ruling.verdicts.get(number)
            if verdict is Verdict.ELSEWHERE:
                elsewhere += 1
                yield from (Remark(x, where, y) for x, y in foreign.remarks if x != "loaded")
                continue
            if not foreign.spans and verdict is not Verdict.FINISHED:
                unconfirmed += verdict is not None and foreign.progress is not Progress.UNFINISHED
                foreign = foreign._replace(spans=None)
            reader, numbered = ruling.readings.get(number, ("", f"{stem}/{ordinal}"))
            # Answers that may identify a person are screened, as columns are.
            screened = {k: v for k, v in foreign.answers.items() if is_identifier(k)}
            fields = screened | _flat(foreign.fields)
            document = document_of(
                fields, columns, table=entry.where, where=where, numbered=numbered
            )
            try:
                if isinstance(document, Incoming):
                    document.reader = reader
                    _check_text(document, foreign, columns.text)
                    if not text_only:
                        foreign = placed(foreign, document.text) if as_suggestions else foreign
                        _annotate(document, foreign, columns.text, labels)
                yield document
            except FormatError as error:
                yield error
    if not ordinal:
        yield Remark("skipped", entry.where, "It has no records.")
    if posts:
        message = f'Each item of "{posts}" is a document, with the keys around it as metadata.'
        yield Remark("repaired", entry.where, message)
    if left_out:
        yield Remark("skipped", entry.where, f"spaCy's {' and '.join(left_out)} are left out.")
    if elsewhere:
        message = (
            "No finished work here, and the same text is in another record, such as another "
            "annotator's. That record is taken instead."
        )
        yield Remark("skipped", f"{entry.where}, {count(elsewhere, 'record')}", message)
    if unconfirmed:
        yield left_open(entry.where, unconfirmed, ruling.cause)


def left_open(where: str, number: int, cause: str) -> Remark:
    message = f"Records without spans that stay open, and are no true negatives: {number:,}."
    return Remark("flagged", where, f"{message} {cause}. {IF_ALL_READ}")


def _check_text(document: Incoming, foreign: Foreign, column: str) -> None:
    if foreign.is_task and label_studio.is_address(document.text):
        raise FormatError(document.where, _ONLY_AN_ADDRESS)
    if not isinstance(parsed_cell(document.text), str):
        cause = f'Its "{column}" is JSON, not a text. Give each text a record of its own'
        raise FormatError(document.where, f"{cause}, or choose another column.")


def parsed_cell(cell: str) -> Any:
    """Return the list or object that a string spells as JSON, or else the string."""
    if cell.lstrip().startswith(("[", "{")):
        with suppress(FormatError):
            _check_values(cell, "", "")
            return loads(cell, "")
    return cell


def _annotate(
    document: Incoming, foreign: Foreign, column: str, labels: frozenset[str] | None
) -> None:
    where = document.where
    if foreign.spans is not None:
        marked = {str(span.get("to_name")) for span in objects(foreign.spans)}
        if others := [key for key in foreign.fields if key in marked and key != column]:
            raise FormatError(where, f'It has spans in "{others[0]}", which is not its text.')
        document.annotations, document.remarks = annotations_of(
            foreign, document.text, where, labels
        )
        document.status = "open" if foreign.progress is Progress.UNFINISHED else None
    if answers := {k: v for k, v in foreign.answers.items() if not is_identifier(k)}:
        apply_fields({"fields": answers}, document, where)
    document.remarks += [Remark(outcome, where, message) for outcome, message in foreign.remarks]


def records_by_line(entry: Entry) -> Iterator[Record | FormatError]:
    for number, line in enumerate(read_lines(entry, limits.PARSED_WHOLE_BYTES), start=1):
        if line.strip():
            try:
                _check_values(line, f"{entry.where}, line {number}", "Split it.")
                yield _record(loads(line, entry.where, number), f"{entry.where}, line {number}")
            except FormatError as error:
                yield error


def is_json_lines(entry: Entry) -> bool:
    """By content, since doccano has called its JSON Lines .json, and people the reverse."""
    by_name = split_extension(entry.path)[1] != ".json"
    try:
        lines = list(
            islice(filter(None, map(str.strip, read_lines(entry, limits.PARSED_WHOLE_BYTES))), 2)
        )
    except FormatError:  # perhaps one very long line
        return by_name
    if not lines or lines[0] == "{" or lines[0].startswith("["):
        return not lines
    return by_name or (len(lines) > 1 and lines[0].endswith("}") and lines[1].startswith("{"))


def load_whole(entry: Entry, advice: str) -> Any:
    """`advice` says what to do with a file that has too many values."""
    text, _ = read_text(entry, limits.PARSED_WHOLE_BYTES)
    _check_values(text, entry.where, advice)
    return loads(text.removeprefix(BOM), entry.where)


def _items_of_whole(entry: Entry, chosen: str | None) -> list[Any]:
    value = load_whole(entry, "Save it as JSON Lines.")
    if isinstance(value, dict) and not {"text", MARK} & {key.lower() for key in value}:
        lists = [key for key, x in value.items() if isinstance(x, list) and x]
        if len(lists) == 1 and not isinstance(value.get("data"), dict):  # {"posts": [...]}
            value = value if is_detail(lists[0], [value], chosen) else value[lists[0]]
    return value if isinstance(value, list) else [value]


def _check_values(text: str, where: str, advice: str) -> None:
    if len(text) > limits.JSON_VALUES and sum(map(text.count, ",[{")) > limits.JSON_VALUES:
        raise FormatError(where, f"It is over the limit of {limits.JSON_VALUES:,} values. {advice}")


def _record(value: Any, where: str) -> Record | FormatError:
    if isinstance(value, list) and [type(x) for x in value] == [str, dict]:  # spaCy's examples
        value = value[1] | {"text": value[0]}
    if isinstance(value, dict | str):
        return where, value if isinstance(value, dict) else {"text": value}
    return FormatError(where, 'It is not an object, such as {"text": "…"}.')


def loads(text: str, where: str, line: int | None = None) -> Any:
    try:
        # Decimals stay as they are spelled: they only ever become names and metadata.
        return json.loads(text, parse_float=str, strict=False)
    except json.JSONDecodeError as error:
        cause = f"It is not valid JSON ({error.msg}, column {error.colno})."
        raise FormatError(where, cause, line or error.lineno) from error
    except (RecursionError, ValueError) as error:
        raise FormatError(where, "It is nested too deeply, or a number too long.", line) from error


def _flat(fields: Mapping[str, Any], prefix: str = "", depth: int = 1) -> dict[str, str]:
    """`{"meta": {"ward": 3}}` has the column ward; other objects keep their key: author.name."""
    flat: dict[str, str] = {}
    for key, value in fields.items():
        if isinstance(value, dict) and depth < _DEEPEST:
            plain = key in ("meta", "metadata") and not set(value) & set(fields)
            flat |= _flat(value, prefix if plain else f"{prefix}{key}.", depth + 1)
        elif isinstance(value, list) and all(isinstance(item, str) for item in value):
            flat[prefix + key] = ", ".join(value)
        elif value is not None:
            shown = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            flat[prefix + key] = shown
    return flat
