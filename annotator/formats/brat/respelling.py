"""Giving a loaded .ann today's spellings, after its types have been renamed or merged."""

from dataclasses import replace

from annotator.formats.brat.lines import Line, respelled, without
from annotator.formats.renaming import Renaming, numbered_roles


def respelled_types(lines: list[Line], spellings: Renaming) -> list[Line]:
    """Ids and order stay. Of lines that say the same only since a merge, the first does."""
    labels = spellings.of_labels([line.type for line in lines])
    new = [_respelled(x, spellings) if x.references or x.type in labels else x for x in lines]
    if new == lines:
        return lines
    first_types: dict[tuple[str, ...], str] = {}
    doubles = set()
    for old, line in zip(lines, new, strict=True):
        if line.kind in "AMR":
            key = (line.type, *(target for _, target in line.references))
            if first_types.setdefault(key, old.type) != old.type:
                doubles.add(line.id)
    return without(new, doubles)


def _respelled(line: Line, spellings: Renaming) -> Line:
    kind, type_, value, references = line.kind, line.type, line.value, line.references
    if kind == "T":
        type_ = spellings("label", type_)
    elif kind == "E":
        roles = [spellings("role", role, type_) for role, _ in references[1:]]
        if roles != [role for role, _ in references[1:]]:
            roles = numbered_roles(roles)
        type_ = spellings("label", type_)
        references = tuple(zip([type_, *roles], [x for _, x in references], strict=True))
    elif kind in "AM":
        type_, value = spellings("attribute", type_), spellings("value", value, type_)
    elif kind in "R*":
        type_ = spellings("relation", type_)
    if type_ == line.type and value == line.value and references == line.references:
        return line
    return respelled(replace(line, type=type_, value=value, references=references))
