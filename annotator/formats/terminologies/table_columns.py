"""Which row of a terminology's table is its header, and what each column holds."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from annotator.formats.columns import plain
from annotator.formats.records import FormatError

# The headings that say so, the surest first.
_HEADINGS = {
    "code": ("code", "conceptcode", "conceptid", "sctid", "cui", "id", "identifier"),
    "term": ("preferredterm", "term", "preferredname", "name", "display", "label", "description"),
    "synonyms": (),
    "definition": ("definition", "textdefinition", "def"),
    "parent": ("parent", "parents", "parentcode", "parentid", "isa"),
    "tag": ("semantictag", "tag", "category"),
    "active": ("active", "status", "current"),
    "replaced_by": ("replacedby", "replacement"),
}
ROLES = tuple(_HEADINGS)
_NEEDED = ("code", "term")
_SYNONYMS = re.compile(r"(synonyms?|alias(es)?)\d*")
_ENDINGS = {"code": ("code",), "term": ("term", "name", "description")}  # as in Local Code
_OF_ANOTHER = ("parent", "replace", "category")
_ROW_IDS = ("id", "identifier")
_WHOLE = re.compile(r"([0-9]{1,30})(?:[.,]0+)?")
_TITLE_ROWS = 20


class Layout(NamedTuple):
    where: str
    header: int  # its place among the rows
    headings: list[str]
    columns: dict[str, list[int]]  # by role. Several code or term columns are rivals.
    is_numbered: bool = False  # the codes are 1, 2, 3 and so on

    @property
    def chosen(self) -> dict[str, list[str]]:
        """The headings of each role, and none where that is in doubt."""
        return {
            role: [] if role in _NEEDED and len(own) > 1 else [self.headings[x] for x in own]
            for role, own in self.columns.items()
        }

    @property
    def is_headed(self) -> bool:
        return all(self.columns[role] for role in _NEEDED)

    def check(self) -> None:
        for role in _NEEDED:
            how = f"(on the command line, with --column {role}=HEADING)"
            if not self.columns[role]:
                cause = f"No row at its top names a column “{role}”. Add a header, or choose one"
                raise FormatError(self.where, f"{cause} {how}.")
            if len(rivals := self.columns[role]) > 1:
                listed = " or ".join(f"“{self.headings[x]}”" for x in rivals)
                cause = f"It is not clear which column holds the {role}s: {listed}. Choose one"
                raise FormatError(self.where, f"{cause} {how}.")


def find_layout(where: str, opening: Sequence[list[str]], given: Mapping[str, str]) -> Layout:
    """`opening` is the first rows. `given` has headings by role, and "" for no column."""
    layouts = [
        _layout(where, place, opening, given) for place in range(min(len(opening), _TITLE_ROWS))
    ]
    headed = [layout for layout in layouts if layout.is_headed]
    # "Local code,Drug name" may as well be a title's two cells as a header.
    surely = [x for x in headed if any(plain(y) in _HEADINGS["code"] for y in x.headings)]
    widest = max(headed or layouts, key=lambda x: sum(map(bool, x.headings)), default=None)
    return next(iter(surely), widest) or Layout(where, 0, [], {role: [] for role in ROLES})


def check_given(layout: Layout, given: Mapping[str, str]) -> None:
    for role, heading in given.items():
        if heading and not layout.columns[role]:
            listed = ", ".join(f"“{x}”" for x in layout.headings if x)
            raise FormatError(layout.where, f"It has no column “{heading}”. It has {listed}.")


def _layout(where: str, place: int, rows: Sequence[list[str]], given: Mapping[str, str]) -> Layout:
    headings = [" ".join(cell.split()) for cell in rows[place]]
    names = [plain(heading) for heading in headings]
    columns = {role: _headed(heading, headings) for role, heading in given.items()}
    taken = {x for own in columns.values() for x in own}
    free = {x: name for x, name in enumerate(names) if x not in taken}
    for role, known in _HEADINGS.items():
        if role == "synonyms":
            found = [x for x, name in free.items() if _SYNONYMS.fullmatch(name)]
        else:
            best = next((name for name in known if name in free.values()), None)
            found = [x for x, name in free.items() if name == best]
            found = found if role in _NEEDED else found[:1]
        columns.setdefault(role, found or _ending_like(role, free))
    if "code" in given or not columns["code"] or names[columns["code"][0]] not in _ROW_IDS:
        return Layout(where, place, headings, columns)
    ids = [row[x].strip() for x in columns["code"][:1] for row in rows[place + 1 :] if x < len(row)]
    numbers = [int(found[1]) for found in map(_WHOLE.fullmatch, ids) if found]
    if 2 * len(numbers) <= sum(map(bool, ids)):
        return Layout(where, place, headings, columns)
    is_numbered = numbers == list(range(1, len(numbers) + 1))
    if rivals := _ending_like("code", free):
        # Parents may be named by the rows' numbers, which then are codes after all.
        is_sure = is_numbered and not columns["parent"]
        code = rivals if is_sure else columns["code"] + rivals
        return Layout(where, place, headings, columns | {"code": code})
    return Layout(where, place, headings, columns, is_numbered)


def _headed(wanted: str, headings: list[str]) -> list[int]:
    exactly = [x for x, heading in enumerate(headings) if heading == wanted]
    alike = [x for x, heading in enumerate(headings) if plain(heading) == plain(wanted)]
    return (exactly or alike)[:1] if wanted else []


def _ending_like(role: str, names: Mapping[int, str]) -> list[int]:
    endings = _ENDINGS.get(role, ())
    return [x for x, y in names.items() if y.endswith(endings) and not y.startswith(_OF_ANOTHER)]
