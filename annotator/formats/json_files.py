"""JSON and JSON Lines: plain records, Suture's own, and doccano's and Label Studio's exports."""

import json
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from annotator.formats import limits
from annotator.formats.columns import ColumnChoice, Columns, choose_columns
from annotator.formats.json_lines import MARK, read_own
from annotator.formats.names import split_extension
from annotator.formats.plain_text import BOM, decode, read_lines
from annotator.formats.records import Finding, FormatError, Incoming, Remark
from annotator.formats.sources import Entry
from annotator.formats.spans import Foreign, annotations_of, separate
from annotator.formats.tables import document_of

Record = tuple[str, dict[str, Any]]  # where it stands, and the object
_DEEPEST = 3  # levels of objects that become columns of their own


def read_json(
    entry: Entry, choice: ColumnChoice, *, text_only: bool, labels: frozenset[str] | None
) -> Iterator[Finding]:
    items = None if _is_json_lines(entry) else _items_of_whole(entry)

    def records() -> Iterator[Record | FormatError]:
        if items is None:
            return records_by_line(entry)
        return (_record(item, f"{entry.where}, record {n}") for n, item in enumerate(items, 1))

    others = (r[1] for r in records() if not isinstance(r, FormatError) and MARK not in r[1])
    rows = (_flat(separate(record).fields) for record in others)
    columns = choose_columns(rows, choice, entry.where) or Columns("text", None)
    stem = split_extension(entry.path)[0]
    ordinal = 0
    for ordinal, found in enumerate(records(), start=1):
        if isinstance(found, FormatError):
            yield found
            continue
        where, record = found
        try:
            if MARK in record:
                yield from read_own(record, where, text_only=text_only, labels=labels)
            else:
                foreign = separate(record)
                document = document_of(
                    _flat(foreign.fields),
                    columns,
                    table=entry.where,
                    where=where,
                    numbered=f"{stem}/{ordinal}",
                )
                if isinstance(document, Incoming) and not text_only:
                    _annotate(document, foreign, columns.text, labels)
                yield document
        except FormatError as error:
            yield error
    if not ordinal:
        yield Remark("skipped", entry.where, "It has no records.")


def _annotate(
    document: Incoming, foreign: Foreign, column: str, labels: frozenset[str] | None
) -> None:
    if foreign.spans is None:
        return
    where = document.where
    marked = {str(span.get("to_name")) for span in foreign.spans if isinstance(span, dict)}
    if others := [key for key in foreign.fields if key in marked and key != column]:
        raise FormatError(where, f'It has spans in "{others[0]}", which is not its text.')
    document.annotations, document.remarks = annotations_of(foreign, document.text, where, labels)
    if foreign.remark:
        document.remarks.append(Remark("skipped", where, foreign.remark))


def records_by_line(entry: Entry) -> Iterator[Record | FormatError]:
    for number, line in enumerate(read_lines(entry), start=1):
        if line.strip():
            try:
                yield _record(_loads(line, entry.where, number), f"{entry.where}, line {number}")
            except FormatError as error:
                yield error


def _is_json_lines(entry: Entry) -> bool:
    """By content, since doccano has called its JSON Lines .json, and people the reverse."""
    by_name = split_extension(entry.path)[1] != ".json"
    try:
        lines = list(islice(filter(None, map(str.strip, read_lines(entry))), 2))
    except FormatError:  # perhaps one very long line
        return by_name
    if not lines or lines[0] == "{" or lines[0].startswith("["):
        return not lines
    return by_name or (len(lines) > 1 and lines[0].endswith("}") and lines[1].startswith("{"))


def _items_of_whole(entry: Entry) -> list[Any]:
    text, _ = decode(entry.read(limits.PARSED_WHOLE_BYTES), entry.where)
    if sum(map(text.count, ",[{")) > limits.JSON_VALUES:
        cause = f"It is over the limit of {limits.JSON_VALUES:,} values. Save it as JSON Lines."
        raise FormatError(entry.where, cause)
    value = _loads(text.removeprefix(BOM), entry.where)
    if isinstance(value, dict) and not {"text", MARK} & {key.lower() for key in value}:
        lists = [v for v in value.values() if isinstance(v, list) and v]
        if len(lists) == 1 and not isinstance(value.get("data"), dict):  # {"posts": [...]}
            value = lists[0]
    return value if isinstance(value, list) else [value]


def _record(value: Any, where: str) -> Record | FormatError:
    if isinstance(value, dict | str):
        return where, value if isinstance(value, dict) else {"text": value}
    return FormatError(where, 'It is not an object, such as {"text": "…"}.')


def _loads(text: str, where: str, line: int | None = None) -> Any:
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
