"""What brat's .conf files tell a project: labels, colours, keys and attributes."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from annotator.formats import limits
from annotator.formats.brat.conf_syntax import declarations
from annotator.formats.plain_text import BOM
from annotator.formats.records import Configuration, FormatError, LabelStyle

ANNOTATION, VISUAL, SHORTCUTS = "annotation.conf", "visual.conf", "kb_shortcuts.conf"
TOOLS = "tools.conf"
CONF_FILES = (ANNOTATION, VISUAL, SHORTCUTS, TOOLS)
COLOUR = r"#[0-9A-Fa-f]{6}|#[0-9A-Fa-f]{3}|[A-Za-z]{3,20}"
_BACKGROUND = re.compile(rf"bgColor:\s*({COLOUR})\s*(?:,|$)")


class Attribute(NamedTuple):
    name: str
    applies_to: list[str]  # labels, or brat's <ENTITY>, <EVENT> and <ANY>
    values: list[str]  # none for one that is only on or off


# For a project whose annotation.conf declares none.
USUAL_ATTRIBUTES = [
    Attribute("Negated", ["<ANY>"], []),
    Attribute("Severity", ["<ANY>"], ["mild", "moderate", "severe"]),
]


def read_conf(file_name: str, text: str, where: str) -> Configuration:
    text = re.sub(r"\r\n?", "\n", text.removeprefix(BOM))
    for found in declarations(text, where):
        if len(found.name) > limits.LABEL_CHARACTERS:
            cause = f"A name is over the limit of {limits.LABEL_CHARACTERS} characters."
            raise FormatError(where, cause)
        if file_name == ANNOTATION and not found.section:
            raise FormatError(where, f"{found.name} stands before any section, such as [entities].")
    return Configuration(where, file_name, text)


def declared_labels(files: Mapping[str, str]) -> dict[str, bool]:
    """The labels that can be chosen, and whether each is an event's."""
    labels: dict[str, bool] = {}
    for found in declarations(files.get(ANNOTATION, "")):
        if found.section in ("entities", "events") and found.selectable:
            labels.setdefault(found.name, found.section == "events")
    return labels


def declared_styles(files: Mapping[str, str]) -> dict[str, LabelStyle]:
    """By label; a colour or key that the files don't give is ""."""
    labels = declared_labels(files)
    colours = {
        found.name: colour[1]
        for found in declarations(files.get(VISUAL, ""))
        if found.section == "drawing" and (colour := _BACKGROUND.search(found.arguments))
    }
    labels_by_key: dict[str, str] = {}
    for found in declarations(files.get(SHORTCUTS, "")):
        if re.fullmatch("[A-Za-z0-9]", found.name):
            labels_by_key.setdefault(found.name.upper(), found.arguments)
    keys = {label: key for key, label in reversed(labels_by_key.items())}
    return {
        name: LabelStyle(name, colours.get(name, ""), keys.get(name, ""), labels.get(name, False))
        for name in {*labels, *colours, *keys}
    }


def declared_attributes(files: Mapping[str, str]) -> list[Attribute]:
    def listed(key: str, arguments: str) -> list[str]:
        found = re.search(rf"\b{key}:([^\s,]+)", arguments)
        return found[1].split("|") if found else []

    return [
        Attribute(found.name, listed("Arg", found.arguments), listed("Value", found.arguments))
        for found in declarations(files.get(ANNOTATION, ""))
        if found.section == "attributes"
    ]


def offered_attributes(files: Mapping[str, str]) -> list[Attribute]:
    return declared_attributes(files) or USUAL_ATTRIBUTES


def declared_relations(files: Mapping[str, str]) -> dict[str, tuple[str, str]]:
    """The binary relations, each with the roles of its two arguments."""
    relations = {}
    for found in declarations(files.get(ANNOTATION, "")):
        roles = re.findall(r"(?:^|,)\s*([^\s,:<]+):", found.arguments)
        is_special = (
            found.name in ("<OVERLAP>", "ENTITY-NESTING") or "transitive" in found.arguments
        )
        if found.section == "relations" and len(roles) == 2 and not is_special:
            relations[found.name] = (roles[0], roles[1])
    return relations
