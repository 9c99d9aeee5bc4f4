"""A value set on a FHIR terminology server. What is searched for goes to that server."""

import json
import time
from collections.abc import Iterator
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPRedirectHandler, HTTPSHandler, Request, build_opener

from annotator.certificates import connection_fault, system_context
from annotator.errors import UserError
from annotator.formats import limits
from annotator.terminology.concepts import Concept, Described

SNOMED = "http://snomed.info/sct"
ALL_OF_SNOMED = f"{SNOMED}?fhir_vs"
SECONDS = 10.0  # for all that one search or look-up asks
_FULL_NAME = "900000000000003001"
_VERSIONS = ("version", "used-codesystem")  # names of the parameter, before R5 and from it
_MOST_RELATIVES = 50


class _NoRedirects(HTTPRedirectHandler):
    """Search words go to the server that an administrator named, and to no other."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


class _NotFoundError(UserError):
    pass


class FhirServer:
    def __init__(self, url: str, value_set: str, system: str = "") -> None:
        self._url, self._value_set, self._system = url.rstrip("/"), value_set, system
        self._host = urlsplit(url).netloc

    def probe(self) -> tuple[str, str]:
        """The value set's code system and its version, as far as the server says."""
        asked = {"url": self._value_set, "count": 1}
        expansion = self._get("ValueSet/$expand", asked, _deadline()).get("expansion")
        if not (first := next(_flattened(expansion), None)):
            raise UserError(f"The value set is empty on {self._host}.")
        used = [_value(x) for x in _listed(expansion, "parameter") if x.get("name") in _VERSIONS]
        version = first.get("version") or next(iter(used), "")
        return str(first.get("system", "")), str(version).rpartition("|")[2].rpartition("/")[2]

    def search(
        self, query: str, *, limit: int, offset: int = 0, inactive: bool = False, branch: str = ""
    ) -> list[Concept]:
        if not query.strip():
            return []
        asked = {
            "url": self._branch(branch) if branch else self._value_set,
            "filter": query,
            "activeOnly": json.dumps(not inactive),
            "includeDesignations": "true",
        }
        found: dict[str, Concept] = {}
        deadline = _deadline()
        while len(found) < limit:  # a server may give fewer at a time than it is asked for
            paging = {"offset": offset, "count": limit - len(found)}
            expansion = self._get("ValueSet/$expand", asked | paging, deadline).get("expansion")
            page = list(_flattened(expansion))
            new = {x.code: x for x in map(_concept, page) if x.code not in found}
            found |= new
            offset += len(page)
            total = expansion.get("total") if isinstance(expansion, dict) else None
            if not new or not isinstance(total, int) or offset >= total:
                break
        return [concept for concept in found.values() if concept.active or inactive][:limit]

    def describe(self, code: str) -> Described | None:
        asked = [("system", self._system), ("code", code)]
        asked += [("property", name) for name in ("designation", "parent", "child", "inactive")]
        try:
            parameters = _listed(self._get("CodeSystem/$lookup", asked, _deadline()), "parameter")
        except _NotFoundError:
            return None
        term = next((str(_value(x)) for x in parameters if x.get("name") == "display"), code)
        parts = [
            (x.get("name"), {part.get("name"): _value(part) for part in _listed(x, "part")})
            for x in parameters
        ]
        designations = [own for name, own in parts if name == "designation"]

        def values(wanted: str) -> list[dict[Any, Any]]:
            return [own for name, own in parts if name == "property" and own.get("code") == wanted]

        def relatives(wanted: str) -> list[Concept]:
            named = ((str(x.get("value")), x.get("description")) for x in values(wanted))
            return [Concept(own, str(name or own)) for own, name in named][:_MOST_RELATIVES]

        synonyms = (str(x.get("value", term)) for x in designations if not _is_full_name(x))
        return Described(
            code,
            term,
            _tag(designations),
            active=not any(x.get("value") is True for x in values("inactive")),
            synonyms=[synonym for synonym in dict.fromkeys(synonyms) if synonym != term],
            parents=relatives("parent"),
            children=relatives("child"),
        )

    def check_branch(self, code: str) -> None:
        self.search("a", limit=1, branch=code)

    def _branch(self, code: str) -> str:
        if not self._value_set.startswith(SNOMED):
            raise UserError("On a FHIR server, only SNOMED CT can be searched by branch.")
        return f"{self._value_set.partition('?')[0]}?fhir_vs=isa/{code}"

    def _get(self, operation: str, query: Any, deadline: float) -> dict[str, Any]:
        url = f"{self._url}/{operation}?{urlencode(query)}"
        request = Request(url, headers={"Accept": "application/fhir+json"})
        opener = build_opener(_NoRedirects, HTTPSHandler(context=system_context()))
        try:
            try:
                response = opener.open(request, timeout=_left(deadline))
            except HTTPError as refusal:
                response = refusal
            with response:
                status, content = response.status, _read(response, deadline)
        except (OSError, HTTPException) as error:
            cause = getattr(error, "reason", error)
            if isinstance(cause, TimeoutError):
                raise UserError(f"{self._host} did not answer in {SECONDS:g} seconds.") from None
            said = cause if isinstance(cause, str) else connection_fault(error)
            raise UserError(f"{self._host} can't be reached ({said}).") from None
        try:
            answer = dict(json.loads(content))
        except (ValueError, TypeError, RecursionError):
            answer = {}
        if status == 200 and answer.get("resourceType") in ("ValueSet", "Parameters"):
            return answer
        said = " ".join(_explanation(issue) for issue in _listed(answer, "issue"))[:300].strip()
        kind = _NotFoundError if status == 404 else UserError
        raise kind(f"{self._host} answered {status}: {said or 'that is no FHIR answer.'}")


def _deadline() -> float:
    return time.monotonic() + SECONDS


def _left(deadline: float) -> float:
    if (left := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return left


def _read(response: Any, deadline: float) -> bytes:
    """A socket's own time-out starts over with every byte."""
    content = bytearray()
    while _left(deadline) and len(content) < limits.FILE_BYTES and (piece := response.read1(65536)):
        content += piece
    return bytes(content)


def _listed(resource: Any, key: str) -> list[dict[str, Any]]:
    found = resource.get(key) if isinstance(resource, dict) else None
    return [x for x in found if isinstance(x, dict)] if isinstance(found, list) else []


def _flattened(parent: Any) -> Iterator[dict[str, Any]]:
    """An expansion may be a tree, with headings that are no concepts."""
    for entry in _listed(parent, "contains"):
        if "code" in entry and not entry.get("abstract"):
            yield entry
        yield from _flattened(entry)


def _value(parameter: dict[str, Any]) -> Any:
    return next((value for key, value in parameter.items() if key.startswith("value")), "")


def _concept(entry: dict[str, Any]) -> Concept:
    code, tag = str(entry["code"]), _tag(_listed(entry, "designation"))
    return Concept(code, str(entry.get("display", code)), tag, not entry.get("inactive"))


def _is_full_name(designation: dict[Any, Any]) -> bool:
    return isinstance(use := designation.get("use"), dict) and use.get("code") == _FULL_NAME


def _tag(designations: list[dict[Any, Any]]) -> str:
    names = (str(x.get("value")) for x in designations if _is_full_name(x))
    return next((x.rpartition("(")[2][:-1] for x in names if x.endswith(")")), "")


def _explanation(issue: dict[str, Any]) -> str:
    details = issue.get("details")
    return str(
        issue.get("diagnostics") or (isinstance(details, dict) and details.get("text")) or ""
    )
