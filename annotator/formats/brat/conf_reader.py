"""What brat's .conf files tell a project: labels, colours, keys and attributes."""

import re
from collections.abc import Mapping

from annotator.formats import limits
from annotator.formats.brat.conf_syntax import declarations
from annotator.formats.plain_text import BOM
from annotator.formats.records import (
    COLOUR,
    USUAL_ATTRIBUTES,
    Attribute,
    Configuration,
    FormatError,
    LabelStyle,
)

ANNOTATION, VISUAL, SHORTCUTS = "annotation.conf", "visual.conf", "kb_shortcuts.conf"
TOOLS = "tools.conf"
CONF_FILES = (ANNOTATION, VISUAL, SHORTCUTS, TOOLS)
OVERLAP_RULES = ("<OVERLAP>", "ENTITY-NESTING")  # they stand among the relations
_ROLE = re.compile(r"(?:^|,)\s*([^\s,:<?*+{]+)[^\s,:]*:([^\s,]+)")
_BACKGROUND = re.compile(rf"bgColor:\s*({COLOUR})\s*(?:,|$)")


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


def declared_roles(files: Mapping[str, str], section: str) -> dict[str, dict[str, list[str]]]:
    """For each type of "events" or of "relations", its roles with the labels that they take."""
    return {
        found.name: {role: labels.split("|") for role, labels in _ROLE.findall(found.arguments)}
        for found in declarations(files.get(ANNOTATION, ""))
        if found.section == section and found.selectable
    }


def declared_relations(files: Mapping[str, str]) -> dict[str, tuple[str, str]]:
    """The binary relations, each with the roles of its two arguments."""
    relations = {}
    for found in declarations(files.get(ANNOTATION, "")):
        roles = re.findall(r"(?:^|,)\s*([^\s,:<]+):", found.arguments)
        is_special = found.name in OVERLAP_RULES or "transitive" in found.arguments
        if found.section == "relations" and len(roles) == 2 and not is_special:
            relations[found.name] = (roles[0], roles[1])
    return relations
