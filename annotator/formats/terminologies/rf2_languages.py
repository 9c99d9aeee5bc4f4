"""Which of a SNOMED CT concept's descriptions is shown, by the release's language reference sets.

A national edition holds the international sets beside its own, and may need several of its own: in
the UK's, one set prefers "Oedema" and another "Adrenaline". So sets are followed in an order, and
the first that prefers one of a concept's descriptions decides.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import groupby

from annotator.formats.records import FormatError

_US, _GB = "900000000000509007", "900000000000508004"
_INTERNATIONAL = (_US, _GB, "608771002")  # the last has GMDN's names of devices
_DIALECTS = {
    "en-US": (_US,),
    "en-GB": ("999001261000000100", "999000691000001104", _GB),
    "en-AU": ("32570271000036106", _GB),
    "en-CA": ("19491000087109",),
    "en-IE": ("21000220103", _GB),
    "en-NZ": ("271000210107", _GB),
    "da-DK": ("554461000005103",),
    "es": ("450828004",),
    "es-UY": ("5641000179103", "450828004"),
    "et-EE": ("71000181105",),
    "fr-BE": ("21000172104",),
    "fr-CA": ("20581000087109",),
    "nb-NO": ("61000202103",),
    "nl-BE": ("31000172101",),
    "nl-NL": ("31000146106",),
    "nn-NO": ("91000202106",),
    "sv-SE": ("46011000052107",),
}
_FULL_NAME, _ACCEPTABLE, _OTHER_LANGUAGE, _INACTIVE = 300, 600, 1000, 2000  # ranks


class Preferences:
    def __init__(self, asked: str, preferred: Iterable[tuple[str, str]]) -> None:
        """`asked` is a tag, sets' ids, or empty. `preferred` has each set with a description."""
        self._asked = asked.strip().replace("_", "-")
        self._ids = re.findall(r"\d+", asked) if re.fullmatch(r"[\d\s,;+]+", asked) else []
        self._language = "" if self._ids else self._asked.partition("-")[0].casefold()
        self._has_language = False
        self._sizes: Counter[str] = Counter()
        self._sets_of: dict[str, tuple[str, ...]] = {}
        shared = cache(lambda earlier, refset: (*earlier, refset))  # millions of rows, few tuples
        for refset, description in preferred:
            self._sizes[refset] += 1
            self._sets_of[description] = shared(self._sets_of.get(description, ()), refset)
        self._order = [x for x in dict.fromkeys([*self._chosen(), _US]) if x in self._sizes]
        self._places = {refset: place for place, refset in enumerate(self._order)}

    def rank(self, description: str, language: str, active: bool, is_full_name: bool) -> int:
        """The lowest is shown. A full name is after any preferred synonym, and before the rest."""
        is_asked = language.casefold() == self._language
        self._has_language = self._has_language or is_asked
        last = len(self._order)
        places = [self._places.get(x, last) for x in self._sets_of.get(description, ())]
        if is_full_name:
            rank = _FULL_NAME + min(places, default=last + 1)
        else:
            rank = min(places, default=_ACCEPTABLE)
        return rank + (0 if is_asked else _OTHER_LANGUAGE) + (0 if active else _INACTIVE)

    def check(self, where: str) -> None:
        """Once all descriptions are ranked, refuse a language that the release lacks."""
        missing = [x for x in self._ids if x not in self._sizes]
        if missing or (self._language and not self._has_language):
            raise FormatError(
                where,
                f"The release has no language “{', '.join(missing) or self._asked}”. Name one such "
                f"as en-GB or es, or language reference sets by their ids{self._listed_all()}.",
            )

    def note(self) -> str:
        """What was followed, in words."""
        if not self._order:
            return ""
        said = f"Preferred terms follow {_named(self._order, ', then ')}."
        if "-" in self._asked and _tag_of(self._order[0]).casefold() != self._asked.casefold():
            said = f"None of the release's sets is known to be {self._asked}. {said}"
        if others := [x for x in _own(tuple(self._sizes)) if x not in self._order]:
            said += f" The release also has {_named(others)}."
        return said

    def _listed_all(self) -> str:
        return f": it has {_named(self._sizes)}" if self._sizes else ""

    def _chosen(self) -> list[str]:
        if self._ids:
            return [*self._ids, *_dialect_sets(_tag_of(self._ids[0]))]
        if any(x in self._sizes for x in _dialect_sets(self._asked)):
            return list(_dialect_sets(self._asked))
        own = _own(tuple(refset for refset, _ in self._sizes.most_common()))
        tags = [tag for tag in map(_tag_of, own) if tag and tag.startswith(self._language)]
        # Beside a dialect's sets, an unknown one is for a purpose, such as patients' words.
        return list(_DIALECTS[tags[0]]) if tags else [x for x in own if not _tag_of(x)]


def _own(sets: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(refset for refset in sets if refset not in _INTERNATIONAL)


def _dialect_sets(tag: str) -> tuple[str, ...]:
    return next((x for own, x in _DIALECTS.items() if own.casefold() == tag.casefold()), ())


def _tag_of(refset: str) -> str:
    return next((tag for tag, sets in _DIALECTS.items() if refset in sets), "")


def _named(sets: Iterable[str], separator: str = ", ") -> str:
    by_tag = ((tag, ", ".join(own)) for tag, own in groupby(sets, _tag_of))
    return separator.join(f"{tag} ({ids})" if tag else ids for tag, ids in by_tag)
