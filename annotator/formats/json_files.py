"""JSON and JSON Lines: plain records, Suture's own, and doccano's and Label Studio's exports."""

import json
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import Any

from annotator.formats import label_studio, limits
from annotator.formats.columns import ColumnChoice, Columns, choose_columns
from annotator.formats.guessed_spans import placed
from annotator.formats.json_lines import MARK, OwnRecords
from annotator.formats.names import split_extension
from annotator.formats.negatives import Ruling, Survey, Verdict
from annotator.formats.plain_text import BOM, read_lines, read_text
from annotator.formats.records import FormatError, Incoming, ReadItem, Remark
from annotator.formats.sources import Entry
from annotator.formats.spans import Foreign, Progress, annotations_of, objects, separate
from annotator.formats.tables import document_of
from annotator.wording import count

Record = tuple[str, dict[str, Any]]  # where it stands, and the object
_DEEPEST = 3  # levels of objects that become columns of their own
IF_ALL_READ = "If every text was read, say so (on the command line, with --all-read)."
_ONLY_AN_ADDRESS = (
    "Its text is the address of a file that Label Studio did not export. Put that file's content "
    "in its place."
)


def _records_of(entry: Entry) -> Callable[[], Iterator[Record | FormatError]]:
    """Each call of the result gives the file's records anew."""
    if _is_json_lines(entry):
        return lambda: records_by_line(entry)
    items = _items_of_whole(entry)
    return lambda: (_record(item, f"{entry.where}, record {n}") for n, item in enumerate(items, 1))


def _foreign(record: Mapping[str, Any], *, is_suggested: bool = False) -> Foreign:
    has_own = {"text", "label", "labels", "entities", "spans"} & set(record)
    if isinstance(record.get("data"), dict) and not has_own:
        return label_studio.whole_task(
            label_studio.predicted_task(record) if is_suggested else record
        )
    read = separate(record)
    return label_studio.with_unread_spans(
        label_studio.flat_task(read) if "annotation_id" in record else read
    )


def survey_of(entry: Entry) -> Survey:
    """Which of a file's records have spans, and which an empty list of them."""
    survey = Survey(entry.where)
    try:
        for number, found in enumerate(_records_of(entry)(), start=1):
            if isinstance(found, FormatError):
                survey.is_damaged = True
            elif MARK in found[1] and number == 1:
                break  # Suture's own records state their status
            elif MARK not in found[1] and (foreign := _foreign(found[1])).spans is not None:
                survey.add(number, _key(foreign, found[0]), foreign)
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
) -> Iterator[ReadItem]:
    records = _records_of(entry)
    others = (r[1] for r in records() if not isinstance(r, FormatError) and MARK not in r[1])
    rows = (_flat(_foreign(record).fields) for record in others)
    columns = choose_columns(rows, choice, entry.where) or Columns("text", None)
    stem = split_extension(entry.path)[0]
    own = OwnRecords(text_only=text_only, labels=labels)
    ordinal = unconfirmed = elsewhere = 0
    for ordinal, found in enumerate(records(), start=1):
        if isinstance(found, FormatError):
            yield found
            continue
        where, record = found
        try:
            if MARK in record:
                yield from own.read(record, where)
                continue
            foreign = _foreign(record, is_suggested=as_suggestions)
            verdict = ruling.verdicts.get(ordinal)
            if verdict is Verdict.ELSEWHERE:
                elsewhere += 1
                continue
            if not foreign.spans and verdict is not Verdict.FINISHED:
                unconfirmed += verdict is not None and foreign.progress is not Progress.UNFINISHED
                foreign = foreign._replace(spans=None)
            fields, numbered = _flat(foreign.fields), f"{stem}/{ordinal}"
            document = document_of(
                fields, columns, table=entry.where, where=where, numbered=numbered
            )
            if isinstance(document, Incoming):
                if foreign.is_task and label_studio.is_address(document.text):
                    raise FormatError(where, _ONLY_AN_ADDRESS)
                if not text_only:
                    foreign = placed(foreign, document.text) if as_suggestions else foreign
                    _annotate(document, foreign, columns.text, labels)
            yield document
        except FormatError as error:
            yield error
    if not ordinal:
        yield Remark("skipped", entry.where, "It has no records.")
    if elsewhere:
        message = (
            "No spans here, and the same text is in another record, such as another annotator's. "
            "That record is taken instead."
        )
        yield Remark("skipped", f"{entry.where}, {count(elsewhere, 'record')}", message)
    if unconfirmed:
        message = (
            f"Records without spans that stay open, and are no true negatives: {unconfirmed:,}."
        )
        yield Remark("flagged", entry.where, f"{message} {ruling.cause}. {IF_ALL_READ}")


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
    document.remarks += [Remark(outcome, where, message) for outcome, message in foreign.remarks]


def records_by_line(entry: Entry) -> Iterator[Record | FormatError]:
    for number, line in enumerate(read_lines(entry, limits.PARSED_WHOLE_BYTES), start=1):
        if line.strip():
            try:
                _check_values(line, f"{entry.where}, line {number}", "Split it.")
                yield _record(loads(line, entry.where, number), f"{entry.where}, line {number}")
            except FormatError as error:
                yield error


def _is_json_lines(entry: Entry) -> bool:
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


def _items_of_whole(entry: Entry) -> list[Any]:
    text, _ = read_text(entry, limits.PARSED_WHOLE_BYTES)
    _check_values(text, entry.where, "Save it as JSON Lines.")
    value = loads(text.removeprefix(BOM), entry.where)
    if isinstance(value, dict) and not {"text", MARK} & {key.lower() for key in value}:
        lists = [v for v in value.values() if isinstance(v, list) and v]
        if len(lists) == 1 and not isinstance(value.get("data"), dict):  # {"posts": [...]}
            value = lists[0]
    return value if isinstance(value, list) else [value]


def _check_values(text: str, where: str, advice: str) -> None:
    if len(text) > limits.JSON_VALUES and sum(map(text.count, ",[{")) > limits.JSON_VALUES:
        raise FormatError(where, f"It is over the limit of {limits.JSON_VALUES:,} values. {advice}")


def _record(value: Any, where: str) -> Record | FormatError:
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
