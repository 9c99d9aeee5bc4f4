"""From entries to documents. Each file goes to its reader, and a fault stays with its file."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import Any

from annotator.formats import clinical, hospital, other_tools, unread
from annotator.formats.brat.ann_reader import read_ann
from annotator.formats.brat.conf_reader import CONF_FILES, read_conf
from annotator.formats.cadec_codes import set_apart, with_codes
from annotator.formats.ctakes import read_ctakes
from annotator.formats.delimited import read_delimited
from annotator.formats.document_fields import apply_fields
from annotator.formats.json_files import loads, read_json, records_by_line, survey_of
from annotator.formats.json_lines import RECORD_FILE, apply_record
from annotator.formats.kinds import OPENING, Kind, ReadOptions, extracted, name_of, opening_of
from annotator.formats.mention_table import (
    Tabled,
    is_mention_table,
    read_mention_table,
    with_record,
)
from annotator.formats.names import last_part, safe_name, split_extension
from annotator.formats.negatives import Ruling, rule
from annotator.formats.pairing import pair
from annotator.formats.plain_text import (
    BOM,
    check_document,
    read_as_it_is,
    read_text,
    with_encoding,
)
from annotator.formats.records import (
    IF_SUGGESTED,
    Configuration,
    FormatError,
    Incoming,
    ReadItem,
    Remark,
)
from annotator.formats.renaming import Renaming, from_brat
from annotator.formats.scheme import Scheme
from annotator.formats.scheme_file import SCHEME_FILE, scheme_from_json
from annotator.formats.sources import Entry
from annotator.formats.word import read_word
from annotator.formats.workbooks import read_workbook

_DELIMITED = (".csv", ".tsv", ".tab")
_JSON = (".json", ".jsonl", ".ndjson")
_OPENS_LIKE_JSON = re.compile(r'\s*+(\[\s*+)?\{\s*+"[^"\n]*+"\s*+:').match
_AS_SPELLED = Renaming()


class Reader:
    """Iterate it for the items; `done` of `total` files have been read meanwhile."""

    def __init__(self, entries: Iterable[Entry | FormatError], options: ReadOptions) -> None:
        self._options = options
        self._kinds = (
            *other_tools.KINDS,
            *hospital.KINDS,
            *unread.KINDS,
            Kind(self._read_json, _JSON, _OPENS_LIKE_JSON),
            Kind(_read_delimited, _DELIMITED),
            Kind(_read_workbook, (".xlsx", ".xlsm")),
            Kind(_read_word, (".docx",)),
            Kind(_read_xmi, (".xmi",)),
        )
        self._left_out_anns: set[str] = set()  # their names, without folder and extension
        self._texts: list[Entry] = []
        self._anns: list[Entry] = []
        self._first: list[Entry] = []  # files that say something about the others
        self._others: list[Entry] = []
        self._records: dict[str, tuple[str, dict[str, Any]]] = {}
        self._waiting: dict[str, list[Entry]] = {}  # .ann files whose text may be in another kind
        self._tabled: dict[str, Tabled] = {}
        self._schemes: dict[str, tuple[Scheme, Renaming]] = {}  # Suture's own, by folder
        self._described: list[Configuration] = []
        self._unreliable: list[str] = []  # folders whose record could not be read to its end
        entries = list(entries)
        self._is_empty = not entries
        files = [entry for entry in entries if isinstance(entry, Entry)]
        self._faults = [entry for entry in entries if isinstance(entry, FormatError)]
        self._clinical = {x.where: clinical.as_if_ann(x) for x in clinical.annotation_files(files)}
        renamed = clinical.as_if_texts(files, self._clinical.values()) | self._clinical
        for entry in files:
            if last_part(entry.path).lower() == SCHEME_FILE and not options.text_only:
                self._take_scheme(entry)
        for entry in (renamed.get(entry.where, entry) for entry in files):
            stem, extension = split_extension(entry.path)
            if last_part(entry.path).lower() in (*CONF_FILES, RECORD_FILE, SCHEME_FILE):
                self._first.append(entry)
            elif extension in _DELIMITED and is_mention_table(entry):
                self._take_table(entry)
            elif extension not in (".txt", ".ann"):
                self._others.append(entry)
            elif options.text_only and extension == ".ann":
                self._left_out_anns.add(last_part(stem))
            elif options.wants(stem):
                (self._texts if extension == ".txt" else self._anns).append(entry)
        self._anns, of_codes = set_apart(self._anns)
        self._codes: dict[str, list[Entry]] = {}
        for entry in of_codes:
            self._codes.setdefault(_stem_of(entry), []).append(entry)
        self.done = 0
        self.total = len(self._texts) + len(self._anns) + len(self._others)

    def __iter__(self) -> Iterator[ReadItem]:
        yield from self._faults
        yield from self._described
        if self._is_empty:
            yield Remark("skipped", "Files", "There are none, or only hidden ones.")
        for entry in sorted(self._first, key=lambda entry: entry.path.count("/")):
            yield from _contained(self._read_about(entry))
        for found in pair(self._texts, self._anns, self._has_stored_text):
            if isinstance(found, FormatError):
                self.done += 1
                yield found
            elif (
                found[0] is None
                and found[1]
                and self._others
                and not self._has_stored_text(found[1])
            ):
                self.done += 1
                self._waiting.setdefault(split_extension(found[1].path)[0], []).append(found[1])
            else:
                self.done += sum(entry is not None for entry in found)
                yield from _contained(self._read_pair(*found))
        for entry in self._others:
            for item in self._wanted(_contained(self._read_other(entry))):
                yield from _contained(self._with_its_ann(item)) if self._waiting else [item]
            self.done += 1
        for ann in chain.from_iterable(self._waiting.values()):
            yield from _contained(self._read_pair(None, ann))
        for entry, *_ in self._codes.values():
            cause = "Its codes load only together with the text and the .ann of their mentions."
            yield FormatError(entry.where, cause)

    def _with_its_ann(self, item: ReadItem) -> Iterator[ReadItem]:
        """An exported table of mentions may come with the sheet that its texts are in."""
        if isinstance(item, Incoming) and not item.annotations and self._waiting.get(item.name):
            own = item.metadata
            self._annotate(item, self._waiting[item.name].pop(0))
            item.metadata |= own
        yield item

    def _wanted(self, items: Iterator[ReadItem]) -> Iterator[ReadItem]:
        return (x for x in items if not isinstance(x, Incoming) or self._options.wants(x.name))

    @cached_property
    def _rulings(self) -> dict[object, Ruling]:
        """On the records without spans in each JSON file, for which all must be read first."""
        files = [entry for entry in self._others if split_extension(entry.path)[1] in _JSON]
        surveys = [survey_of(x, chosen=self._options.choice_for(x.where).text) for x in files]
        rulings = rule(surveys, all_read=self._options.all_read)
        return {entry.location: ruling for entry, ruling in zip(files, rulings, strict=True)}

    def _take_scheme(self, entry: Entry) -> None:
        try:
            given = loads(read_text(entry)[0].removeprefix(BOM), entry.where)
            scheme = scheme_from_json(given, entry.where)
        except FormatError as error:
            self._faults.append(error)
        else:
            self._schemes.setdefault(entry.path[: -len(SCHEME_FILE)], (scheme, from_brat(scheme)))
            self._described.append(Configuration(entry.where, SCHEME_FILE, "", scheme))

    def _scheme_for(self, entry: Entry) -> tuple[Scheme | None, Renaming]:
        """That of the nearest folder above it that has one, and how to read its spellings."""
        folders = [x for x in self._schemes if entry.path.startswith(x)]
        return self._schemes[max(folders, key=len)] if folders else (None, _AS_SPELLED)

    def _take_table(self, entry: Entry) -> None:
        names = self._scheme_for(entry)[1]
        try:
            for found in () if self._options.text_only else list(read_mention_table(entry, names)):
                if self._options.wants(split_extension(found.ann.path)[0]):
                    self._anns.append(found.ann)
                    self._tabled[found.ann.where] = found
        except FormatError as error:
            self._faults.append(error)

    def _has_stored_text(self, ann: Entry) -> bool:
        try:
            return self._options.stored_text(name_of(ann)) is not None
        except FormatError:  # no document has such a name
            return False

    def _read_about(self, entry: Entry) -> Iterator[ReadItem]:
        file_name = last_part(entry.path).lower()
        if file_name != RECORD_FILE:
            if file_name != SCHEME_FILE and not self._options.text_only:
                yield read_conf(
                    file_name, read_text(entry)[0], entry.where, self._scheme_for(entry)[0]
                )
            return
        folder = entry.path[: -len(file_name)]
        self._unreliable.append(safe_name(f"{folder}_", entry.where)[:-1])
        whole = True
        for found in records_by_line(entry):
            if isinstance(found, FormatError):
                whole = False
                yield found
            else:
                self._records[safe_name(folder + str(found[1].get("name")), found[0])] = found
        if whole:
            self._unreliable.pop()

    def _read_pair(self, txt: Entry | None, ann: Entry | None) -> Iterator[ReadItem]:
        entry = txt or ann
        assert entry is not None
        name = name_of(entry)
        encoding = "utf-8"
        if txt:
            is_bare = not (ann or (self._left_out_anns and _stem_of(txt) in self._left_out_anns))
            try:
                text, encoding = read_text(txt) if is_bare else read_as_it_is(txt)
                kind = self._kind_of(text[:OPENING].removeprefix(BOM)) if is_bare else None
            except FormatError:  # such as a PDF, or a table that is too large for a text
                if not (is_bare and (kind := self._kind_of(opening_of(txt)))):
                    raise
            if kind:
                yield from self._wanted(kind.read(txt, self._options))
                return
            check_document(text, txt.where)
            if not ann and not self._options.text_only and clinical.holds_annotations(text):
                raise FormatError(txt.where, clinical.ALONE)
        elif (stored := self._options.stored_text(name)) is not None:
            text = stored
        else:
            cause = f"There is no {last_part(name)}.txt for it, here or in the project."
            raise FormatError(entry.where, cause)
        document = Incoming(entry.where, name, text, encoding=encoding)
        self._annotate(document, ann)
        yield document

    def _annotate(self, document: Incoming, ann: Entry | None) -> None:
        """With its .ann, and with what the record says of it."""
        name, text, encoding = document.name, document.text, document.encoding
        tabled = self._tabled.get(ann.where) if ann else None
        if ann:
            content = read_text(ann, like=encoding)[0]
            if ann.where in self._clinical:
                content, said = clinical.converted(content, text, ann.where)
                document.remarks += said
            if codes := self._codes.pop(_stem_of(ann), []):
                content, said = with_codes(content, ann.where, codes)
                document.remarks += said
            document.annotations, said = read_ann(
                content,
                text,
                where=ann.where,
                text_name=f"{last_part(name)}.txt",
                labels=self._options.labels,
                names=tabled.names if tabled else self._scheme_for(ann)[1],
            )
            if ann.where in self._clinical:  # its lines are not those of the file
                said = [remark._replace(where=ann.where) for remark in said]
            document.remarks += said
        found = self._records.get(name)
        if tabled:
            found = tabled.ann.where, with_record(tabled.record, found[1] if found else {})
        if found:
            apply_record(found[1], document, found[0])
            if not self._options.text_only:
                apply_fields(found[1], document, found[0])
        elif name.startswith(tuple(self._unreliable)):
            document.status = "open"
            message = "Its status could not be read from the record, so it is open."
            document.remarks.append(Remark("flagged", document.where, message))

    def _read_other(self, entry: Entry) -> Iterator[ReadItem]:
        kind = self._kind_of(opening_of(entry), split_extension(entry.path)[1])
        yield from (kind or unread.BY_EXTENSION).read(entry, self._options)

    def _kind_of(self, opening: str, extension: str = "") -> Kind | None:
        for kind in self._kinds:
            if kind.opens_like(opening):
                return kind
        return (
            next((x for x in self._kinds if extension in x.extensions), None) if extension else None
        )

    def _read_json(self, entry: Entry, options: ReadOptions) -> Iterator[ReadItem]:
        is_work = not (options.text_only or options.as_suggestions)
        found = read_json(
            entry,
            options.choice_for(entry.where),
            self._rulings.get(entry.location, Ruling()) if is_work else Ruling(),
            text_only=options.text_only,
            labels=options.labels,
            as_suggestions=options.as_suggestions,
        )
        return with_encoding(entry, found)


def _read_delimited(entry: Entry, options: ReadOptions) -> Iterator[ReadItem]:
    return read_delimited(entry, options.choice_for(entry.where))


def _read_workbook(entry: Entry, options: ReadOptions) -> Iterator[ReadItem]:
    return read_workbook(entry, options.choice_for)


def _read_word(entry: Entry, _: ReadOptions) -> Iterator[ReadItem]:
    yield extracted(entry.where, name_of(entry), *read_word(entry))


def _read_xmi(entry: Entry, options: ReadOptions) -> Iterator[ReadItem]:
    if not (options.as_suggestions or options.text_only):
        yield unread.declined(entry, f"cTAKES' output is no finished work. {IF_SUGGESTED}")
        return
    text, found = read_ctakes(entry)
    name = name_of(entry).removesuffix(".txt")
    yield Incoming(entry.where, name, text, None if options.text_only else found)


def _stem_of(entry: Entry) -> str:
    return last_part(split_extension(entry.path)[0])


def _contained(items: Iterator[ReadItem]) -> Iterator[ReadItem]:
    try:
        yield from items
    except FormatError as error:
        yield error
