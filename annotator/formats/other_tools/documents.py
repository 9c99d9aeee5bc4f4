"""What the readers of files with many annotated documents share."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from annotator.formats.code_names import split_codes
from annotator.formats.json_files import left_open
from annotator.formats.kinds import ReadOptions
from annotator.formats.names import split_extension
from annotator.formats.plain_text import check_document, encoding_of
from annotator.formats.records import Detail, FormatError, Incoming, ReadItem, Remark
from annotator.formats.sources import Entry
from annotator.formats.spans import Span, build
from annotator.formats.tables import name_in

BY_CONCEPTS = "Its relations join concepts. Each was put between their two closest mentions."


def read_each(
    entry: Entry,
    options: ReadOptions,
    records: Iterable[tuple[str, Any] | FormatError],
    read: Callable[[Incoming, Any, ReadOptions], Iterable[Incoming | str]],
) -> Iterator[ReadItem]:
    """`read` fills in a numbered document from a record. A fault stays with its record.

    A string that it yields names something that is left out, which is reported once for the file.
    """
    stem, number, unconfirmed = split_extension(entry.path)[0], 0, 0
    encoding, left_out = encoding_of(entry), set()
    for number, found in enumerate(records, start=1):
        if isinstance(found, FormatError):
            yield found
            continue
        try:
            blank = Incoming(found[0], name_in(f"{stem}/{number}", found[0]), "", encoding=encoding)
            for item in read(blank, found[1], options):
                if isinstance(item, str):
                    left_out.add(item)
                elif not item.text.strip():
                    yield Remark("skipped", item.where, "It has no text.")
                elif options.wants(item.name):
                    unconfirmed += item.annotations is None and item.status is None
                    yield item
        except FormatError as error:
            yield error
    if left_out:
        named = "".join(filter(str.isprintable, ", ".join(sorted(left_out))[:500]))
        yield Remark("skipped", entry.where, f"Left out: {named}.")
    if not number:
        yield Remark("skipped", entry.where, "It has no documents.")
    if unconfirmed and not (options.text_only or options.as_suggestions):
        yield left_open(entry.where, unconfirmed, "The file does not say that anyone read them")


def set_text(document: Incoming, name: Any, text: str) -> None:
    check_document(text, document.where)
    document.text = text
    if isinstance(name, str | int) and str(name).strip():
        document.name = name_in(str(name).strip(), document.where)


def annotate(
    document: Incoming,
    spans: Sequence[Span],
    details: Sequence[Detail],
    options: ReadOptions,
    *,
    is_finished: bool = False,
) -> None:
    """Without spans it brings no work, unless the file or the person who loads it says so."""
    if spans or is_finished or options.all_read:
        document.annotations, said = build(
            spans, details, document.text, document.where, options.labels
        )
        document.remarks += said


def listed(record: dict[str, Any], key: str, where: str) -> list[dict[str, Any]]:
    value = record.get(key) or []
    if not isinstance(value, list) or not all(isinstance(x, dict) for x in value):
        raise FormatError(where, f'Its "{key}" is not a list of objects.')
    return value


def offset(value: Any, what: str, where: str) -> int:
    digits = str(value).strip() if isinstance(value, str | int) else ""
    if not (digits.isdecimal() and len(digits) < 12):
        raise FormatError(where, f"{what} has an offset or a length that is no whole number.")
    return int(digits)


class Concepts:
    """Finds mentions for a relation that names only two codes, as PubTator's do."""

    def __init__(self, spans: Sequence[Span], details: Iterable[Detail]) -> None:
        starts = {span.id: span.fragments[0][0] for span in spans}
        self._places: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for x in sorted((x for x in details if x.kind == "code"), key=lambda x: starts[x.mention]):
            for spelling in (x.name, x.name.partition(":")[2]):
                self._places[spelling].append((starts[x.mention], x.mention))
        self._closest: dict[tuple[str, str], tuple[str, str]] = {}

    def known(self, given: str) -> str:
        """Return the code in it that some mention has, or else ""."""
        codes = (x for code in split_codes(given) for x in (code, code.partition(":")[2]))
        return next((code for code in codes if code in self._places), "")

    def relation(self, name: str, source: str, target: str) -> Detail | None:
        codes = self.known(source), self.known(target)
        if all(codes) and codes not in self._closest:
            sources, targets = (self._places[code] for code in codes)
            step = 1 if len(sources) <= len(targets) else -1
            few, many = (sources, targets)[::step]
            pairs = (
                (abs(x[0] - y[0]), x[1], y[1])
                for x in few
                for y in many[max(bisect_left(many, x) - 1, 0) : bisect_left(many, x) + 2]
                if x != y
            )
            if best := min(pairs, default=None):
                self._closest[codes] = best[1:] if step == 1 else (best[2], best[1])
        ends = self._closest.get(codes)
        return Detail("relation", ends[0], name, ends[1], "") if ends else None
