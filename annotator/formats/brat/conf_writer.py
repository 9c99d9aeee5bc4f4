"""The .conf files of an export: those that were loaded, amended with all that brat would miss."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from string import digits

from annotator.formats.brat.conf_reader import (
    ANNOTATION,
    SHORTCUTS,
    TOOLS,
    VISUAL,
)
from annotator.formats.brat.conf_syntax import amended, declarations
from annotator.formats.brat.lines import Line
from annotator.formats.records import USUAL_ATTRIBUTES, LabelStyle

_ANY_OVERLAP = "Arg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"


class Usage:
    """The types that exported lines use, gathered as the documents stream past."""

    def __init__(self) -> None:
        self.event_roles: dict[str, set[str]] = defaultdict(set)
        self.relations: dict[str, str] = {}
        self.attribute_values: dict[str, set[str]] = defaultdict(set)
        self.terminologies: set[str] = set()

    def add(self, lines: Iterable[Line]) -> None:
        for line in lines:
            kind = line.kind
            if kind == "E":
                # A role that occurs twice is numbered: Theme, Theme2.
                roles = (role.rstrip(digits) or role for role, _ in line.references[1:])
                self.event_roles[line.type].update(roles)
            elif kind == "R":
                arguments = ", ".join(f"{safe(role)}:<ANY>" for role, _ in line.references)
                self.relations.setdefault(line.type, arguments)
            elif kind == "*":
                self.relations[line.type] = (
                    "Arg1:<ANY>, Arg2:<ANY>, <REL-TYPE>:symmetric-transitive"
                )
            elif kind == "N":
                self.terminologies.add(line.value.partition(":")[0])
            elif kind in "AM":
                self.attribute_values[line.type].update([line.value] if line.value else [])


def conf_files(
    loaded: Mapping[str, str], labels: Sequence[LabelStyle], usage: Usage
) -> dict[str, str]:
    return {
        **loaded,
        **({TOOLS: _tools(loaded.get(TOOLS, ""), usage)} if usage.terminologies else {}),
        ANNOTATION: _annotation(loaded.get(ANNOTATION, ""), labels, usage),
        VISUAL: _visual(loaded.get(VISUAL, ""), labels),
        SHORTCUTS: _shortcuts(loaded.get(SHORTCUTS, ""), labels),
    }


def _annotation(text: str, labels: Sequence[LabelStyle], usage: Usage) -> str:
    found = list(declarations(text))
    spans = {d.name for d in found if d.section in ("entities", "events")}
    known = {(d.section, d.name) for d in found}
    sections: dict[str, list[str]] = {
        "entities": [],
        "relations": [],
        "events": [],
        "attributes": [],
    }

    def declare(section: str, name: str, arguments: str = "") -> None:
        if not known & {(section, name), (section, safe(name))}:
            known.add((section, safe(name)))
            sections[section].append(f"{safe(name)}\t{arguments}".rstrip())

    def roles(event: str) -> str:
        return ", ".join(
            f"{safe(role)}*:<ANY>" for role in sorted(usage.event_roles.get(event, ()))
        )

    for label in labels:
        if label.name not in spans and label.is_event:
            declare("events", label.name, roles(label.name))
        elif label.name not in spans:
            declare("entities", label.name)
    for event in usage.event_roles:
        declare("events", event, roles(event))
    for relation, arguments in usage.relations.items():
        declare("relations", relation, arguments)
    usual = {attribute.name: attribute.values for attribute in USUAL_ATTRIBUTES}
    for attribute, used in usage.attribute_values.items():
        values = usual[attribute] if used and used <= {*usual.get(attribute, ())} else sorted(used)
        choices = "|".join(re.sub(r"[\s,|<>]", "_", value) for value in values)
        declare("attributes", attribute, f"Arg:<ANY>, Value:{choices}" if values else "Arg:<ANY>")
    overlaps = {"".join(d.arguments.split()) for d in found if d.name == "<OVERLAP>"}
    if "".join(_ANY_OVERLAP.split()) not in overlaps:
        sections["relations"].append(f"<OVERLAP>\t{_ANY_OVERLAP}")
    return amended(text, sections)


def _visual(text: str, labels: Sequence[LabelStyle]) -> str:
    drawn = {found.name for found in declarations(text) if found.section == "drawing"}
    lines = [f"{safe(x.name)}\tbgColor:{x.colour}" for x in labels if safe(x.name) not in drawn]
    return amended(text, {"labels": [], "drawing": lines})


def _shortcuts(text: str, labels: Sequence[LabelStyle]) -> str:
    taken = {found.name.upper() for found in declarations(text)}
    lines = [f"{x.key}\t{safe(x.name)}" for x in labels if x.key and x.key not in taken]
    return amended(text, {"": lines})


def _tools(text: str, usage: Usage) -> str:
    """brat wants addresses for a source of codes. These lead nowhere, and so send nothing out."""
    known = {found.name for found in declarations(text) if found.section == "normalization"}
    missing = sorted({safe(name) for name in usage.terminologies} - known - {""})
    lines = [f"{name}\t<URL>:about:blank, <URLBASE>:about:blank?%s" for name in missing]
    return amended(text, {"normalization": lines}) if lines else text


def safe(name: str) -> str:
    """Without the characters that mean something in a .conf file."""
    return re.sub(r"^[!#\[-]|[\s<>|,:{}?*+]", "_", name)
