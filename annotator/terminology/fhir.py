"""A value set on a FHIR terminology server. What is searched for goes to that server.

It asks only what both R4 and Snowstorm allow. Snowstorm wants an offset to be a multiple of the
count, may list inactive concepts whatever it is asked, and names no parent or child.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from annotator.errors import UserError
from annotator.terminology.concepts import Concept, Described
from annotator.terminology.fhir_client import Connection, Credentials, RefusalError, connect
from annotator.terminology.fhir_resources import Expansion, read_expansion, read_lookup

SNOMED = "http://snomed.info/sct"
ALL_OF_SNOMED = f"{SNOMED}?fhir_vs"
# SNOMED CT's implicit value sets: of which edition, and defined how.
_IMPLICIT = re.compile(r"(http://snomed\.info/x?sct[^?]*)\?fhir_vs(?:=(isa|refset|ecl)/(.+))?")
_OPERATORS = {"isa": "<<", "refset": "^", "ecl": ""}
_CONCEPT_ID = re.compile(r"[0-9]{6,18}")
_PROPERTIES = ("designation", "definition", "parent", "child", "inactive")
_SHORTEST_FILTER, _LONGEST_FILTER = 3, 250  # Snowstorm's
_SMALLEST_PAGE, _LARGEST_PAGE = 20, 200
_MOST_CODES = 50  # in one address
_MOST_LOOKUPS = 20  # to name one concept's relatives


@dataclass(frozen=True)
class FhirServer:
    url: str
    value_set: str
    system: str = ""
    language: str = ""
    credentials: Credentials | None = None

    def probe(self) -> tuple[str, str]:
        """The value set's code system and its version, as far as the server says."""
        with self._connected() as server:
            page = self._expand(server, self.value_set, count=1)
        if not page.size:
            raise UserError(f"The value set is empty on {urlsplit(self.url).netloc}.")
        return page.system, page.version

    def search(
        self, query: str, *, limit: int, offset: int = 0, inactive: bool = False, branch: str = ""
    ) -> list[Concept]:
        if not (words := " ".join(query.split())[:_LONGEST_FILTER]):
            return []

        def found(server: Connection, words: str) -> list[Concept]:
            """From the first, since the server's offsets also count what is left out here."""
            matches = self._matches(server, words, branch, inactive, offset + limit)
            return list(islice(matches, offset, offset + limit))

        with self._connected() as server:
            try:
                return found(server, words)
            except RefusalError:
                if len(words) >= _SHORTEST_FILTER:
                    raise
                return found(server, f"{words} {words}")  # which is long enough, and means the same

    def describe(self, code: str) -> Described | None:
        with self._connected() as server:
            if not (concept := self._look_up(server, code)):
                return None
            parents, children = concept.parents[:_MOST_CODES], concept.children[:_MOST_CODES]
            unnamed = [x.code for x in (concept, *parents, *children) if not x.term]
            names = self._named(server, unnamed)

        def named(relatives: list[Concept]) -> list[Concept]:
            """One without a term is left out, or its code would be stored as the term."""
            return [x if x.term else names[x.code] for x in relatives if x.term or x.code in names]

        term = names[code].term if code in names else concept.term
        term = term or next(iter(concept.synonyms), code)
        synonyms = [synonym for synonym in concept.synonyms if synonym != term]
        return replace(
            concept, term=term, synonyms=synonyms, parents=named(parents), children=named(children)
        )

    def check_branch(self, code: str) -> None:
        narrowed, host = self._narrowed(code), urlsplit(self.url).netloc
        with self._connected() as server:
            if not (concept := self._look_up(server, code)):
                raise UserError(f"{host} has no concept {code} to be a branch.")
            if not concept.active:
                raise UserError(f"{code} is retired on {host}, so it can't be a branch.")
            if narrowed and not self._expand(server, narrowed, count=1).size:
                raise UserError(f"The value set has neither {code} nor a concept below it.")

    def _connected(self) -> AbstractContextManager[Connection]:
        return connect(self.url, self.language, self.credentials)

    def _matches(
        self, server: Connection, words: str, branch: str, inactive: bool, wanted: int
    ) -> Iterator[Concept]:
        narrowed = self._narrowed(branch) if branch else self.value_set
        count = min(max(wanted, _SMALLEST_PAGE), _LARGEST_PAGE) if narrowed else _MOST_CODES
        asked = {"filter": words, "activeOnly": "false" if inactive else "true"}
        for page in self._pages(server, narrowed or self.value_set, count, asked):
            if not narrowed:
                below = self._among(server, [x.code for x in page], branch)
                page = [concept for concept in page if concept.code in below]
            if unnamed := [concept.code for concept in page if not concept.term]:
                names = self._named(server, unnamed)
                page = [x if x.term else names.get(x.code, replace(x, term=x.code)) for x in page]
            yield from (concept for concept in page if concept.active or inactive)

    def _pages(
        self, server: Connection, value_set: str, count: int, asked: dict[str, str]
    ) -> Iterator[list[Concept]]:
        offset, seen = 0, set[str]()
        while True:
            page = self._expand(server, value_set, offset=offset, count=count, **asked)
            new = {x.code: x for x in page.concepts if x.code not in seen}
            if not page.size or (page.concepts and not new):  # a server may ignore the offset
                return
            seen.update(new)
            yield list(new.values())
            if not offset and page.total is not None:
                count = min(count, page.size)  # it may give fewer at a time than it is asked for
            offset += count
            if page.size < count if page.total is None else offset >= page.total:
                return

    def _narrowed(self, branch: str) -> str | None:
        """The part of the value set in a branch. None for a stored one: no address says it."""
        implicit = _IMPLICIT.fullmatch(self.value_set)
        if not self._is_snomed:
            raise UserError("On a FHIR server, only SNOMED CT can be searched by branch.")
        if not _CONCEPT_ID.fullmatch(branch):
            raise UserError(f"A branch is a concept's id, and “{branch[:40]}” is none.")
        if not implicit:
            return None
        if not implicit[2]:
            return f"{self._edition}?fhir_vs=isa/{branch}"
        return self._by_ecl(f"({_OPERATORS[implicit[2]]}{unquote(implicit[3])}) AND <<{branch}")

    def _among(
        self, server: Connection, codes: Sequence[str], branch: str = ""
    ) -> dict[str, Concept]:
        """Those concepts of SNOMED CT, as far as they lie in the branch."""
        ids, found = list(filter(_CONCEPT_ID.fullmatch, codes)), dict[str, Concept]()
        for start in range(0, len(ids), _MOST_CODES):
            either = " OR ".join(ids[start : start + _MOST_CODES])
            value_set = self._by_ecl(f"({either}) AND <<{branch}" if branch else either)
            for page in self._pages(server, value_set, _MOST_CODES, {}):
                found |= {concept.code: concept for concept in page}
        return found

    def _named(self, server: Connection, codes: Sequence[str]) -> dict[str, Concept]:
        """These concepts with their terms. Without ECL, only the first few are asked about."""
        found: dict[str, Concept] = {}
        if self._is_snomed:
            with suppress(RefusalError):
                found = {x: y for x, y in self._among(server, codes).items() if y.term}
        for code in [x for x in codes if x not in found][:_MOST_LOOKUPS]:
            if (own := self._look_up(server, code)) and own.term:
                found[code] = Concept(code, own.term, own.tag, own.active)
        return found

    def _expand(self, server: Connection, value_set: str, **asked: Any) -> Expansion:
        asked |= {"includeDesignations": "true", "displayLanguage": self.language or None}
        return read_expansion(server.get("ValueSet/$expand", {"url": value_set, **asked}))

    def _look_up(self, server: Connection, code: str) -> Described | None:
        asked = {
            "system": self.system,
            "version": None if self._edition == SNOMED else self._edition,
            "code": code,
            "property": _PROPERTIES,
            "displayLanguage": self.language or None,
        }
        try:
            return read_lookup(code, server.get("CodeSystem/$lookup", asked))
        except RefusalError as refusal:
            if refusal.status == 404:
                return None
            raise

    def _by_ecl(self, constraint: str) -> str:
        return f"{self._edition}?fhir_vs=ecl/{quote(constraint, safe='')}"

    @property
    def _edition(self) -> str:
        return implicit[1] if (implicit := _IMPLICIT.fullmatch(self.value_set)) else SNOMED

    @property
    def _is_snomed(self) -> bool:
        return self.system == SNOMED or bool(_IMPLICIT.fullmatch(self.value_set))
