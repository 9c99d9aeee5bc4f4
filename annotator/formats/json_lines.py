"""Suture's own JSON Lines: one document a line, with all that it takes to load it again."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from annotator.formats import json_details, limits
from annotator.formats.brat.ann_reader import check_size, read_ann
from annotator.formats.brat.ann_writer import Written, write_ann
from annotator.formats.brat.conf_reader import CONF_FILES, read_conf
from annotator.formats.brat.details import details_of
from annotator.formats.brat.lines import as_text, parse
from annotator.formats.code_names import as_code, written_name
from annotator.formats.document_fields import apply_fields, fields_record
from annotator.formats.identifiers import holds_identifiers, is_identifier
from annotator.formats.json_details import changed_details, details_in_lines, details_record
from annotator.formats.names import safe_name
from annotator.formats.plain_text import check_document, check_storable
from annotator.formats.records import (
    SPLITS,
    STATUSES,
    Annotations,
    Confidences,
    Configuration,
    Detail,
    FileMention,
    FormatError,
    Incoming,
    Outgoing,
    ReadItem,
    Remark,
    is_code,
)
from annotator.formats.renaming import Renaming, Speller, from_brat
from annotator.formats.scheme import Scheme
from annotator.formats.scheme_file import SCHEME_FILE, scheme_from_json
from annotator.formats.spans import confidence_of
from annotator.formats.spelling import is_name
from annotator.formats.tables import check_metadata
from ml.mentions import Mention, as_fragments

FORMAT = 1
MARK = "suture"  # the key that holds the format's version
# Beside brat files, this one holds what they can't: each document's status, split, metadata
# and fields.
RECORD_FILE = "suture-record.jsonl"
_BREAK = re.compile("[\r\n]")


def record_of(document: Outgoing) -> dict[str, Any]:
    # An export has only the identifiers that a manager chose, and says so for the next load.
    chosen = [k for k, v in document.metadata.items() if is_identifier(k) or holds_identifiers(v)]
    return {
        MARK: FORMAT,
        "name": document.name,
        "status": document.status,
        **({"split": document.split} if document.split else {}),
        "metadata": document.metadata,
        **({"chosen_columns": chosen} if chosen else {}),
    }


def side_record_of(document: Outgoing) -> dict[str, Any]:
    """For the record file. brat's lines have no place for a code's release."""
    codes = _codes_in(document)
    releases = {f"{x.mention} {written_name(x.name)}": x.release for x in codes if x.release}
    return record_of(document) | ({"releases": releases} if releases else {})


def whole_record_of(document: Outgoing, written: Written, names: Renaming) -> dict[str, Any]:
    """`names` reads the spellings in the written lines."""
    lines, labels = written.lines, {mention.id: mention.label for mention in document.mentions}
    flags = {mention.id: mention.flag for mention in document.mentions if mention.flag}
    questions = {x.mention: x.value for x in document.details if x.kind == "question"}
    codes = defaultdict(list)
    for detail in _codes_in(document):
        terminology, _, code = detail.name.partition(":")
        named = {"terminology": terminology, "code": code}
        codes[detail.mention].append(named | {"term": detail.value, "release": detail.release})
    mentions = [
        {
            "id": line.id,
            "label": labels[line.id],
            "fragments": line.fragments,
            "text": Mention(line.type, line.fragments).quote(document.text),
            **({"flag": flags[line.id]} if line.id in flags else {}),
            **({"question": asked} if (asked := questions.get(line.id)) is not None else {}),
            **({"codes": codes[line.id]} if line.id in codes else {}),
        }
        for line in lines
        if line.kind == "T"
    ]
    record = {
        **record_of(document),
        "text": document.text,
        "mentions": mentions,
        "ann": as_text(lines),
        **details_record(details_in_lines(lines, names) if len(mentions) < len(lines) else ()),
        **fields_record(document, written.event_ids),
    }
    if document.confidences:
        _add_confidences(record, document.confidences)
    return record


def _add_confidences(record: dict[str, Any], known: Confidences) -> None:
    for mention in record["mentions"]:
        mention["confidence"] = known.mentions.get(mention["id"])
        for code in mention.get("codes", ()):
            key = ("code", mention["id"], f"{code['terminology']}:{code['code']}", "")
            code |= {"confidence": known.details[key]} if key in known.details else {}
    for detail in record.get("details", ()):
        if (sure := known.details.get(_key_of(detail))) is not None:
            detail["confidence"] = sure
    for link in record.get("field_links", ()):
        link["confidence"] = known.details["field_link", link["mention"], link["type"], ""]


def _key_of(detail: Mapping[str, Any]) -> tuple[str, ...]:
    return tuple(detail.get(x) or "" for x in Detail._fields[:4])


def _confidences_in(record: Mapping[str, Any]) -> Confidences:
    """Of a record whose mentions and details have been read."""
    mentions = record.get("mentions", ())
    details = {_key_of(x): x for x in record.get("details", ()) if mentions}
    for mention in mentions:
        for x in mention.get("codes", ()):
            details["code", mention["id"], f"{x['terminology']}:{x['code']}", ""] = x
    return Confidences(
        {x["id"]: sure for x in mentions if (sure := confidence_of(x)) is not None},
        {key: sure for key, x in details.items() if (sure := confidence_of(x)) is not None},
    )


def _codes_in(document: Outgoing) -> list[Detail]:
    """Each once, also if several events of its mention have it."""
    codes = [x for x in map(as_code, document.details) if x.kind == "code" and x.value is not None]
    ids = {mention.id for mention in document.mentions} if codes else ()
    first: dict[tuple[str, str], Detail] = {}
    return [x for x in codes if x.mention in ids and first.setdefault((x.mention, x.name), x) is x]


def dump(record: Mapping[str, Any]) -> bytes:
    line = json.dumps(record, ensure_ascii=False)
    # JSON allows these three as they are, but readers that split lines at them would not.
    for character in "\x85\u2028\u2029":
        line = line.replace(character, f"\\u{ord(character):04x}")
    return f"{line}\n".encode()


def apply_record(record: Mapping[str, Any], document: Incoming, where: str) -> None:
    """Give a document the status, split and metadata of its record."""
    if type(record.get(MARK)) is not int or record[MARK] > FORMAT:
        raise FormatError(where, f"This Suture reads records up to format {FORMAT}. Upgrade it.")
    for key, allowed in (("status", STATUSES), ("split", SPLITS)):
        if record.get(key) not in (None, *allowed):
            raise FormatError(where, f"Its {key} must be one of {', '.join(allowed)}.")
    metadata = record.get("metadata", {})
    if not isinstance(metadata, dict) or not all(isinstance(v, str) for v in metadata.values()):
        raise FormatError(where, "Its metadata must be an object of strings.")
    check_metadata(metadata, where)
    document.status, document.split = record.get("status"), record.get("split")
    document.metadata = dict(metadata)
    if isinstance(chosen := record.get("chosen_columns"), list):
        document.chosen_columns = [key for key in metadata if key in chosen]
    releases = record.get("releases", {})
    if not isinstance(releases, dict) or not all(isinstance(v, str) for v in releases.values()):
        raise FormatError(where, "Its releases must be an object of strings.")
    if releases and (read := document.annotations):
        check_storable("".join(releases.values()), where)
        read.details = [
            x._replace(release=releases.get(f"{x.mention} {x.name}", "")) for x in read.details
        ]


class OwnRecords:
    """Reads the records of one file. The scheme in one of them holds for those after it."""

    def __init__(self, *, text_only: bool, labels: frozenset[str] | None) -> None:
        self._text_only, self._labels = text_only, labels
        self._scheme: Scheme | None = None
        self._spell = Speller()

    def read(self, record: Mapping[str, Any], where: str) -> Iterator[ReadItem]:
        name, text, ann = record.get("name"), record.get("text"), record.get("ann", "")
        if not (isinstance(name, str) and isinstance(text, str) and isinstance(ann, str)):
            raise FormatError(where, "Its name, text and ann must be strings.")
        check_document(text, where)
        document = Incoming(where, safe_name(name, where), text)
        apply_record(record, document, where)
        if not self._text_only:
            try:
                yield from self._configuration(record, where)
            except FormatError as error:  # as with a .conf beside it, the document still loads
                yield error
            read, document.remarks = self._annotations(record, ann, text, where)
            if document.status or "mentions" in record or "ann" in record:  # else a text alone
                document.annotations = read
            apply_fields(record, document, where)
        yield document

    def _configuration(self, record: Mapping[str, Any], where: str) -> Iterator[Configuration]:
        if "scheme" in record:
            self._scheme = scheme_from_json(record["scheme"], where)
            self._spell = Speller(from_brat(self._scheme))
            yield Configuration(where, SCHEME_FILE, "", self._scheme)
        files = record.get("configuration")
        for file_name in CONF_FILES if isinstance(files, dict) else ():
            if isinstance(conf := record["configuration"].get(file_name), str):
                check_storable(conf, where)
                yield read_conf(
                    file_name, conf, where, self._scheme if "scheme" in record else None
                )

    def _annotations(
        self, record: Mapping[str, Any], ann: str, text: str, where: str
    ) -> tuple[Annotations, list[Remark]]:
        flags, codes, questions = {}, [], []
        if "mentions" in record:  # they rule, so that a script may change them and leave `ann`
            mentions = _mentions(record["mentions"], text, where)
            flags = {mention.id: mention.flag for mention in mentions if mention.flag}
            check_size(ann, where)
            lines = parse(ann, f"{where}, ann")
            for label in {line.type for line in lines if line.kind == "T"} & {
                x.label for x in mentions
            }:
                self._spell.keep("label", label)
            codes = _codes(record["mentions"], where)
            questions = _questions(record["mentions"], where)
            coded = {mention["id"] for mention in record["mentions"] if "codes" in mention}
            details = _recoded(details_of(lines), coded, codes)
            in_ann = details_in_lines(lines, self._spell.back)
            new = changed_details(record, in_ann, {x.id for x in mentions}, where)
            if new is not None:
                gone = (
                    x._replace(value=None) if x.kind in json_details.KINDS else x for x in details
                )
                details = list(
                    {x.key: x for x in (*gone, *self._spell.details(new, mentions))}.values()
                )
            ann = as_text(write_ann(ann, text, self._spell.mentions(mentions), details).lines)
        check_storable("".join([ann, *flags.values()]), where)
        read, remarks = read_ann(
            ann,
            text,
            where=f"{where}, ann",
            text_name="its text",
            labels=self._labels,
            names=self._spell.back,
        )
        read.mentions = [m._replace(flag=flags.get(m.id, m.flag)) for m in read.mentions]
        given = {(x.kind, x.mention, written_name(x.name)): x for x in codes}
        read.details = [
            x._replace(name=own.name, release=own.release) if (own := given.get(x[:3])) else x
            for x in read.details
        ]
        kept = {mention.id for mention in read.mentions}
        read.details += [question for question in questions if question.mention in kept]
        read.confidences = _confidences_in(record)
        return read, remarks


def _recoded(details: list[Detail], coded: set[str], codes: list[Detail]) -> list[Detail]:
    """The mentions that are `coded` have `codes`, and no others."""
    terms, had = {code[:3]: code.value for code in codes}, {detail[:3] for detail in details}
    kept = [
        x._replace(value=terms.get(x[:3])) if x.kind == "code" and x.mention in coded else x
        for x in details
    ]
    return [*kept, *{code.key: code for code in codes if code[:3] not in had}.values()]


def _codes(mentions: Any, where: str) -> list[Detail]:
    try:
        codes = [
            Detail(
                "code",
                m["id"],
                ":".join((x["terminology"], x["code"])),
                "",
                x.get("term", ""),
                x.get("release", ""),
            )
            for m in mentions
            for x in m.get("codes", ())
        ]
        texts = [text for code in codes for text in (code.value or "", code.release)]
        check_storable("".join(texts), where)
        if all(is_code(x.name) and isinstance(x.value, str) for x in codes) and not _BREAK.search(
            "".join(texts)
        ):
            return codes
    except (TypeError, KeyError, AttributeError):
        pass
    raise FormatError(
        where, "Each of a mention's codes needs a terminology and a code, as strings with no blank."
    )


def _questions(mentions: Any, where: str) -> list[Detail]:
    asked = {m["id"]: m["question"] for m in mentions if m.get("question") is not None}
    if not all(isinstance(x, str) and len(x) <= limits.NOTE_CHARACTERS for x in asked.values()):
        cause = f"A mention's question is a string of up to {limits.NOTE_CHARACTERS:,} characters."
        raise FormatError(where, cause)
    check_storable("".join(asked.values()), where)
    return [Detail("question", id_, "", "", " ".join(x.splitlines())) for id_, x in asked.items()]


def _mentions(listed: Any, text: str, where: str) -> list[FileMention]:
    try:
        mentions = [
            FileMention(m["id"], m["label"], as_fragments(m["fragments"]), m.get("flag", ""))
            for m in listed
        ]
        sound = len({mention.id for mention in mentions}) == len(mentions) and all(
            id_.startswith("T")
            and id_.split() == [id_]
            and is_name(label)
            and isinstance(flag, str)
            and fragments
            and all(type(s) is type(e) is int and 0 <= s <= e <= len(text) for s, e in fragments)
            for id_, label, fragments, flag in mentions
        )
    except (TypeError, ValueError, KeyError, AttributeError):
        sound = False
    if not sound:
        raise FormatError(
            where,
            "Each of its mentions needs an id of its own, such as T1, a label, "
            "and fragments that lie within the text.",
        )
    if sum(end - start for m in mentions for start, end in m.fragments) > limits.COVERED_CHARACTERS:
        cause = f"Its mentions are over the limit of {limits.COVERED_CHARACTERS:,} characters."
        raise FormatError(where, cause)
    return mentions
