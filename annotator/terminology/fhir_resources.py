"""Reading a FHIR server's answers, in which servers differ and anything may be missing."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from annotator.terminology.concepts import Concept, Described

Resource = dict[str, Any]
_FULL_NAME, _DEFINITION = "900000000000003001", "900000000000550004"
_VERSIONS = ("version", "used-codesystem")  # names of the parameter, before R5 and from it


class Expansion(NamedTuple):
    """One page. A concept's term is empty if the server gives none."""

    concepts: list[Concept]
    size: int  # with the headings that can't be chosen
    total: int | None
    system: str
    version: str


def read_expansion(value_set: Resource) -> Expansion:
    expansion = value_set.get("expansion")
    coded = [entry for entry in _flattened(expansion) if "code" in entry]
    first = next(iter(coded), {})
    used = [_value(x) for x in _listed(expansion, "parameter") if x.get("name") in _VERSIONS]
    version = str(first.get("version") or next(iter(used), ""))
    total = expansion.get("total") if isinstance(expansion, dict) else None
    return Expansion(
        [_concept(entry) for entry in coded if not _is_true(entry.get("abstract"))],
        len(coded),
        total if isinstance(total, int) else None,
        str(first.get("system", "")),
        version.rpartition("|")[2].rpartition("/")[2],
    )


def read_lookup(code: str, answer: Resource) -> Described:
    """Its term and its relatives' terms are empty where the server gives none."""
    parameters = _listed(answer, "parameter")
    top = {str(x.get("name")): _value(x) for x in parameters}
    designations = [_parts(x) for x in parameters if x.get("name") == "designation"]
    properties = [_parts(x) for x in parameters if x.get("name") == "property"]

    def values(name: str) -> list[Any]:
        """R4 has most as properties, and Snowstorm some as parameters."""
        own = (_value(x) for x in properties if x.get("code") == name)
        return [value for value in (top.get(name), *own) if value]

    def relatives(name: str) -> list[Concept]:
        return [_relative(x) for x in properties if x.get("code") == name and _value(x)]

    term = str(top.get("display") or "")
    synonyms = [_value(x) for x in designations if _use(x) not in (_FULL_NAME, _DEFINITION)]
    definitions = values("definition") + [_value(x) for x in designations if _use(x) == _DEFINITION]
    return Described(
        code,
        term,
        _tag(designations),
        active=not any(map(_is_true, values("inactive"))) and "retired" not in values("status"),
        definition=str(next(iter(definitions), "")),
        synonyms=[x for x in dict.fromkeys(map(str, synonyms)) if x not in (term, "")],
        parents=relatives("parent"),
        children=relatives("child"),
    )


def explanation(outcome: Resource) -> str:
    def text(issue: Resource) -> str:
        details = issue.get("details")
        return str(
            issue.get("diagnostics") or (isinstance(details, dict) and details.get("text")) or ""
        )

    return " ".join(map(text, _listed(outcome, "issue")))


def _listed(resource: Any, key: str) -> list[Resource]:
    found = resource.get(key) if isinstance(resource, dict) else None
    return [x for x in found if isinstance(x, dict)] if isinstance(found, list) else []


def _flattened(parent: Any) -> Iterator[Resource]:
    """An expansion may be a tree."""
    for entry in _listed(parent, "contains"):
        yield entry
        yield from _flattened(entry)


def _parts(parameter: Resource) -> Resource:
    return {str(part.get("name")): _value(part) for part in _listed(parameter, "part")}


def _value(parameter: Resource) -> Any:
    """Under `value`, `valueString` or the like. Snowstorm also names parts so."""
    return next((value for key, value in parameter.items() if key.startswith("value")), "")


def _is_true(value: Any) -> bool:
    return str(value).lower() == "true"


def _concept(entry: Resource) -> Concept:
    term, tag = str(entry.get("display") or ""), _tag(_listed(entry, "designation"))
    return Concept(str(entry["code"]), term, tag, not _is_true(entry.get("inactive")))


def _relative(parts: Resource) -> Concept:
    coding = value if isinstance(value := _value(parts), dict) else {"code": value}
    term = coding.get("display") or parts.get("description") or ""
    return Concept(str(coding.get("code")), str(term))


def _use(designation: Resource) -> Any:
    return use.get("code") if isinstance(use := designation.get("use"), dict) else None


def _tag(designations: list[Resource]) -> str:
    names = (str(_value(x)) for x in designations if _use(x) == _FULL_NAME)
    return next((x.rpartition("(")[2][:-1] for x in names if x.endswith(")")), "")
