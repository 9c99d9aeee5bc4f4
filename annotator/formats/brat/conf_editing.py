"""Changes to a project's labels and attributes, carried into the .conf files that it keeps."""

import re
from collections.abc import Callable, Mapping

from annotator.formats.brat.conf_reader import ANNOTATION, SHORTCUTS, VISUAL
from annotator.formats.brat.conf_syntax import amended, declarations, lines_in_sections
from annotator.formats.brat.conf_writer import safe
from annotator.formats.records import Attribute

Files = Mapping[str, str]
_OF_LABELS = ("entities", "events", "labels", "drawing")  # the sections whose lines name labels
_PARTS = re.compile(r"([\t ]*!?)([^\s|]*)(.*)", re.DOTALL)  # indentation, name, the rest


def renamed(files: Files, old: str, new: str) -> dict[str, str]:
    # As an argument's type or in a macro, but not as a role or among an attribute's values.
    as_type = re.compile(rf"Value:\S+|(?<=[:|=])\s*({re.escape(old)})(?![^\s,|])")

    def in_line(section: str, start: str, name: str, rest: str) -> str:
        if section in ("labels", "drawing"):
            return start + (safe(new) if name == old else name) + rest
        if not section:
            return start + name + (rest.replace(old, safe(new)) if rest.strip() == old else rest)
        line = (safe(new) if name == old and section in _OF_LABELS else name) + rest
        return start + as_type.sub(lambda found: safe(new) if found[1] else found[0], line)

    return _edited(files, in_line)


def merged_into(files: Files, old: str, kept: str) -> dict[str, str]:
    """What was allowed for the old label is then allowed for the kept one."""
    events = {
        x.name: x.arguments
        for x in declarations(files.get(ANNOTATION, ""))
        if x.section == "events"
    }
    kept_roles, old_roles = (_roles(events.get(name, "")) for name in (kept, old))
    added = [f"{role}*:{types}" for role, types in old_roles.items() if role not in kept_roles]

    def in_line(section: str, start: str, name: str, rest: str) -> str:
        if section == "events" and name == kept and added:
            return (
                f"{start}{name}{rest.rstrip()}{', ' if kept_roles else chr(9)}{', '.join(added)}\n"
            )
        if section in ("entities", "events") and name == old:
            # Other labels may stand below it, so it leaves a heading, under a name of its own.
            return f"{start.rstrip('!')}!{safe(old)}_merged\n"
        return "" if section in _OF_LABELS and name == old else start + name + rest

    left = _edited(with_key(files, old, ""), in_line)
    if ANNOTATION in left:
        childless = rf"(?m)^([\t ]*)!{re.escape(safe(old))}_merged\n(?!\1[\t ]+\S)"
        left[ANNOTATION] = re.sub(childless, "", left[ANNOTATION])
    return renamed(left, old, kept)


def with_key(files: Files, label: str, key: str) -> dict[str, str]:
    """An export adds the line for a key that has none, so the old lines only need to go."""

    def in_line(section: str, start: str, name: str, rest: str) -> str:
        is_old = not section and (name.upper() == key or rest.strip() == label)
        return "" if is_old else start + name + rest

    return _edited(files, in_line)


def with_colour(files: Files, label: str, colour: str) -> dict[str, str]:
    def in_line(section: str, start: str, name: str, rest: str) -> str:
        if section != "drawing" or name != label:
            return start + name + rest
        others = (x.strip() for x in rest.split(",") if x.strip() and "bgColor:" not in x)
        return f"{start}{name}\t{', '.join([f'bgColor:{colour}', *others])}\n"

    return _edited(files, in_line)


def with_attribute(files: Files, attribute: Attribute) -> dict[str, str]:
    line = f"{attribute.name}\tArg:{'|'.join(attribute.applies_to)}"
    line += f", Value:{'|'.join(attribute.values)}" if attribute.values else ""
    return {**files, ANNOTATION: amended(files.get(ANNOTATION, ""), {"attributes": [line]})}


def _roles(arguments: str) -> dict[str, str]:
    return dict(re.findall(r"([^\s,:?*+{]+)[^\s,:]*:([^\s,]+)", arguments))


def _edited(files: Files, in_line: Callable[[str, str, str, str], str]) -> dict[str, str]:
    """`in_line` gets each declaration's section and its three parts, and gives the new line."""

    def edit(section: str, line: str) -> str:
        parts = _PARTS.fullmatch(line)
        is_declaration = parts and parts[2] and parts[2][0] not in "#["
        return in_line(section, *parts.groups()) if parts and is_declaration else line

    return {
        name: "".join(edit(*found) for found in lines_in_sections(text))
        if name in (ANNOTATION, VISUAL, SHORTCUTS)
        else text
        for name, text in files.items()
    }
