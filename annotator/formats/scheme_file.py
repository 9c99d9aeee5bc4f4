"""The scheme as JSON, with all that brat's .conf files can't say: typed names, keys and fields."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import fields
from typing import Any

from annotator.formats import limits
from annotator.formats.records import COLOUR, FormatError
from annotator.formats.redaction.patterns import PATTERNS
from annotator.formats.scheme import (
    MEANINGS,
    ORIGINS,
    AttributeSpec,
    FieldSpec,
    LabelSpec,
    RelationSpec,
    RoleSpec,
    Scheme,
    ValueSpec,
)
from annotator.formats.spelling import is_accepted, is_name

SCHEME_FILE = "suture-scheme.json"
_KEPT_AT_HOME = ("former_names", "conf_files")
_LISTS: dict[str, type] = {
    "labels": LabelSpec,
    "attributes": AttributeSpec,
    "relations": RelationSpec,
    "fields": FieldSpec,
    "roles": RoleSpec,
    "values": ValueSpec,
}
_Rule = tuple[Callable[[Any], object], str]


def _matching(pattern: str, expected: str) -> _Rule:
    return lambda x: isinstance(x, str) and re.fullmatch(pattern, x), expected


def _one_of(words: Sequence[str]) -> _Rule:
    return lambda x: x in words, f"one of {', '.join(filter(None, words))}"


_NAME: _Rule = is_name, f"a line of 1 to {limits.LABEL_CHARACTERS} characters"
_NAMES: _Rule = lambda x: isinstance(x, list) and all(map(is_name, x)), "a list of names"
_NAME_OR_BLANK: _Rule = lambda x: x == "" or is_name(x), _NAME[1]
_RULES: dict[str, _Rule] = {
    "name": _NAME,
    "spelling": (lambda x: x == "" or (is_name(x) and is_accepted(x)), "a word that brat accepts"),
    "short_name": _NAME_OR_BLANK,
    "default": _NAME_OR_BLANK,
    "colour": _matching(f"({COLOUR})?", "a colour, such as #8ec5ff"),
    "key": _matching("[A-Z0-9]?", "a capital letter or a digit"),
    "column": _matching(f"[^\0\ud800-\udfff]{{0,{limits.NAME_CHARACTERS}}}", "a column's heading"),
    "meaning": _one_of(("", *MEANINGS)),
    "patterns": (
        lambda x: isinstance(x, list) and all(y in PATTERNS for y in x),
        f"a list of some of {', '.join(PATTERNS)}",
    ),
    "origin": _one_of(ORIGINS),
    **dict.fromkeys(("takes", "applies_to", "sources", "targets", "target_fields"), _NAMES),
}
_FLAG: _Rule = lambda x: isinstance(x, bool), "true or false"
# An annotation may have brought a value that is longer than a name.
_VALUE: _Rule = _matching("[^\0\r\n\ud800-\udfff]*", "a line of text")


def scheme_as_json(part: Any) -> dict[str, Any]:
    """Leave out whatever has its default."""
    found = {}
    for field in (x for x in fields(part) if x.name not in _KEPT_AT_HOME):
        value = getattr(part, field.name)
        if field.name in _LISTS:
            value = [scheme_as_json(x) for x in value]
        if value not in (field.default, []):
            found[field.name] = value
    return found


def scheme_text(scheme: Scheme) -> str:
    return json.dumps(scheme_as_json(scheme), ensure_ascii=False, indent=1) + "\n"


def scheme_from_json(value: Any, where: str) -> Scheme:
    """Keys that this Suture does not know are passed over."""
    scheme: Scheme = _read(Scheme, value, where, "the scheme")
    return scheme


def _read(kind: type, given: Any, where: str, place: str) -> Any:
    if not isinstance(given, dict) or (kind is not Scheme and given.get("name") is None):
        needs = "" if kind is Scheme else " with a name"
        raise FormatError(where, f"{place.capitalize()} must be an object{needs}.")
    found = {}
    for key in (x.name for x in fields(kind) if x.name not in _KEPT_AT_HOME):
        if (value := given.get(key)) is None:
            continue
        if key in _LISTS:
            value = _read_list(key, value, where, place)
        else:
            is_value = key == "default" or (kind, key) == (ValueSpec, "name")
            holds, expected = _VALUE if is_value else _RULES.get(key, _FLAG)
            if not holds(value):
                raise FormatError(where, f'In {place}, "{key}" must be {expected}.')
        found[key] = value
    return kind(**found)


def _read_list(key: str, given: Any, where: str, place: str) -> list[Any]:
    if not isinstance(given, list) or len(given) > limits.PARTS_OF_A_KIND:
        cause = f'In {place}, "{key}" must be a list of up to {limits.PARTS_OF_A_KIND:,}.'
        raise FormatError(where, cause)
    parts = [
        _read(_LISTS[key], x, where, f"{key[:-1]} {number} of {place}")
        for number, x in enumerate(given, start=1)
    ]
    for words in ([x.name for x in parts], [x.spelled for x in parts]):
        if len(set(words)) < len(words):
            twice = next(x for x in words if words.count(x) > 1)
            raise FormatError(where, f"In {place}, two {key} are called “{twice}”.")
    return parts
