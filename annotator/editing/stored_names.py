"""The one name under which a code is stored, however a file or a script spells it."""

from contextlib import suppress
from functools import cached_property, partial

from django.db.models import Exists, OuterRef, TextField, Value
from django.db.models.functions import Cast, Concat

from annotator.annotations.models import Coding
from annotator.errors import UserError
from annotator.terminology.expressions import canonical
from annotator.terminology.fhir import SNOMED
from annotator.terminology.models import Terminology

_AT_ONCE = 500


class StoredNames:
    """It asks no server."""

    def __init__(self) -> None:
        self._known: dict[str, str] = {}
        self._prefixes: dict[int, str] = {}

    def of(self, name: str) -> str:
        """An expression gets its one spelling, and SYMP:0000504 its terminology before it."""
        if name not in self._known:
            system, _, code = name.partition(":")
            terminology, stored = self.terminologies.get(system.casefold()), name
            if terminology and (terminology.kind == "SNOMED CT" or terminology.system == SNOMED):
                stored = f"{system}:{canonical(code)}"
            elif terminology and (whole := self.whole_code(terminology, code)) != code:
                stored = f"{terminology.name}:{whole}"
            self._known[name] = stored
        return self._known[name]

    def whole_code(self, terminology: Terminology, code: str) -> str:
        """With the terminology's name as its prefix, if only so the release has it."""
        if ":" in code or not (prefix := self.prefix_of(terminology)):
            return code
        whole, source = f"{prefix}:{code}", terminology.source
        return whole if source.describe(whole) and not source.describe(code) else code

    def prefix_of(self, terminology: Terminology) -> str:
        """Its name, as the codes in its files have that before their colon. Or "" if none does."""
        if terminology.pk not in self._prefixes:
            self._prefixes[terminology.pk] = ""
            if release := terminology.files:
                with suppress(UserError):  # its file is gone
                    self._prefixes[terminology.pk] = release.prefix_like(terminology.name)
        return self._prefixes[terminology.pk]

    @cached_property
    def terminologies(self) -> dict[str, Terminology]:
        return {x.name.casefold(): x for x in Terminology.objects.all()}


def complete_codes(terminology: Terminology) -> None:
    """Give their prefix to the codes that were loaded before their terminology.

    That changes no export, so it takes no revision. Work that has, or has had, the whole code on a
    mention too is left, since it would have it twice. The list of retired codes offers to mend it.
    """
    names = StoredNames()
    if not (prefix := names.prefix_of(terminology)):
        return
    rows = Coding.objects.filter(terminology__iexact=terminology.name)
    bare = rows.exclude(code__contains=":").values_list("code", flat=True).distinct()
    codes = [code for code in bare if names.whole_code(terminology, code) != code]
    whole = partial(Concat, Value(f"{prefix}:"), output_field=TextField())
    twins = rows.filter(mention=OuterRef("mention"), code=whole(OuterRef("code")))
    due = rows.alias(past=Cast("annotation_set__detached_details", TextField()))
    due = due.exclude(past__icontains=f":{prefix}:").exclude(Exists(twins))
    for start in range(0, len(codes), _AT_ONCE):
        some = due.filter(code__in=codes[start : start + _AT_ONCE])
        some.update(terminology=terminology.name, code=whole("code"))
