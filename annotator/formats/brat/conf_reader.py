"""What brat's .conf files tell a project: its types, and their colours, keys and short names."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from annotator.formats import limits
from annotator.formats.brat.conf_syntax import Declaration, declarations
from annotator.formats.plain_text import BOM
from annotator.formats.records import COLOUR, Configuration, FormatError, LabelStyle
from annotator.formats.renaming import Renaming, from_brat
from annotator.formats.scheme import (
    AttributeSpec,
    LabelSpec,
    RelationSpec,
    RoleSpec,
    Scheme,
    ValueSpec,
)
from annotator.formats.scheme_file import SCHEME_FILE

ANNOTATION, VISUAL, SHORTCUTS = "annotation.conf", "visual.conf", "kb_shortcuts.conf"
TOOLS = "tools.conf"
CONF_FILES = (ANNOTATION, VISUAL, SHORTCUTS, TOOLS)
SECTIONS = ("entities", "relations", "events", "attributes")  # of annotation.conf
OVERLAP_RULES = ("<OVERLAP>", "ENTITY-NESTING")  # they stand among the relations
_COUNTED = re.compile(r"(.+?)(\{[0-9]{1,9}(?:-[0-9]{1,9})?\}|[?*+]|)", re.DOTALL)
_READABLE = 3  # characters, which a short name has if it can


def read_conf(
    file_name: str, text: str, where: str, described: Scheme | None = None
) -> Configuration:
    text = re.sub(r"\r\n?", "\n", text.removeprefix(BOM))
    for count, found in enumerate(declarations(text, where), start=1):
        words = [found.name, *(found.pairs if file_name == ANNOTATION else ())]
        if max(map(len, words)) > limits.LABEL_CHARACTERS:
            cause = f"A name is over the limit of {limits.LABEL_CHARACTERS} characters."
            raise FormatError(where, cause)
        if max(count, found.arguments.count("|")) > limits.PARTS_OF_A_KIND:
            cause = f"It is over the limit of {limits.PARTS_OF_A_KIND:,} types, or values of one."
            raise FormatError(where, cause)
        if file_name == ANNOTATION and found.section not in SECTIONS:
            place = f"in [{found.section}]" if found.section else "before any section"
            listed = ", ".join(f"[{x}]" for x in SECTIONS)
            if not found.section or found.section.lower() in SECTIONS:
                raise FormatError(where, f"{found.name} stands {place}. brat reads {listed}.")
    return Configuration(where, file_name, text, described)


def scheme_in(conf: Configuration, besides: str = "") -> Scheme:
    """The types that a file declares, by their typed names, less the lines that `besides` has."""
    if conf.file_name == SCHEME_FILE and conf.described:
        return conf.described
    known = set(declarations(besides))
    found = declarations(conf.text if conf.file_name == ANNOTATION else "")
    names = from_brat(conf.described) if conf.described else Renaming()
    return _scheme([x for x in found if x.selectable and x not in known], names)


def declared_labels(files: Mapping[str, str]) -> dict[str, bool]:
    """The labels that can be chosen, and whether each is an event's."""
    labels: dict[str, bool] = {}
    for found in declarations(files.get(ANNOTATION, "")):
        if found.section in ("entities", "events") and found.selectable:
            labels.setdefault(found.name, found.section == "events")
    return labels


def declared_styles(files: Mapping[str, str]) -> dict[str, LabelStyle]:
    """By label; a colour or key that the files don't give is ""."""
    colours = {
        found.name: colour
        for found in declarations(files.get(VISUAL, ""))
        if found.section == "drawing" and (colour := colour_in(found))
    }
    labels_by_key: dict[str, str] = {}
    for found in declarations(files.get(SHORTCUTS, "")):
        if key := key_in(found):
            labels_by_key.setdefault(key, found.arguments)
    keys = {label: key for key, label in reversed(labels_by_key.items())}
    return {x: LabelStyle(x, colours.get(x, ""), keys.get(x, "")) for x in {**colours, **keys}}


def declared_short_names(files: Mapping[str, str]) -> dict[str, str]:
    lines = (x for x in declarations(files.get(VISUAL, "")) if x.section == "labels")
    return {x.name: short for x in lines if (short := short_name_in(x))}


def declared_relation_roles(files: Mapping[str, str]) -> dict[str, tuple[str, str]]:
    """Each relation's names for its two arguments, such as Arg1 and Arg2."""
    found = reversed(list(declarations(files.get(ANNOTATION, ""))))
    return {x.name: (counted(r[0])[0], counted(r[1])[0]) for x in found if (r := ends_of(x))}


def colour_in(found: Declaration) -> str:
    colour = "|".join(found.pairs.get("bgColor", ()))
    return colour if re.fullmatch(COLOUR, colour) else ""


def key_in(found: Declaration) -> str:
    return found.name.upper() if re.fullmatch("[A-Za-z0-9]", found.name) else ""


def short_name_in(found: Declaration) -> str:
    """Of `Sign_symptom | Sign or symptom | Sign | S` it is Sign."""
    shorter = [x for x in found.terms if len(x) < len(found.name) and x.isprintable()]
    shorter = [x for x in shorter if x != "<EMPTY>"]
    readable = [x for x in shorter if len(x) >= _READABLE]
    return min(readable, key=len) if readable else max(shorter, key=len, default="")


def ends_of(found: Declaration) -> list[str]:
    """The keys of a relation's two arguments. Any other declaration has none."""
    ends = [key for key in found.pairs if not key.startswith("<")]
    is_relation = found.section == "relations" and found.name not in OVERLAP_RULES
    return ends if is_relation and len(ends) == 2 else []


def is_equivalence(found: Declaration) -> bool:
    """brat takes a relation called Equiv for one, unless it says otherwise."""
    usual = ["symmetric-transitive"] if found.name == "Equiv" else []
    return {"symmetric", "transitive"} <= {
        *"-".join(found.pairs.get("<REL-TYPE>", usual)).split("-")
    }


def counted(key: str) -> tuple[str, str, bool, bool]:
    """`Theme+` gives Theme and +, then whether the role is required, and whether repeated."""
    parts = _COUNTED.fullmatch(key)
    assert parts
    name, mark = parts.groups()
    if mark.startswith("{"):
        counts = [int(x) for x in mark.strip("{}").split("-")]
        return name, mark, counts[0] > 0, counts[-1] > 1
    return name, mark, mark in ("", "+"), mark in ("*", "+")


def _scheme(found: Sequence[Declaration], names: Renaming) -> Scheme:
    labels: dict[str, LabelSpec] = {}
    attributes: dict[str, AttributeSpec] = {}
    relations: dict[str, RelationSpec] = {}
    for x in found:
        if x.section in ("entities", "events"):
            labels.setdefault(x.name, _label(x, names))
        elif x.section == "attributes":
            attribute = _attribute(x, names)
            first = attributes.setdefault(x.name, attribute)
            attributes[x.name] = replace(
                first,
                applies_to=_joined(first.applies_to, attribute.applies_to),
                values=[*{y.name: y for y in (*first.values, *attribute.values)}.values()],
            )
        elif ends := ends_of(x):
            sources, targets = (_labels(x.pairs[key], names) for key in ends)
            new = RelationSpec(name=names("relation", x.name), is_equivalence=is_equivalence(x))
            so_far = relations.get(x.name, new)
            relations[x.name] = replace(
                so_far,
                sources=_joined(so_far.sources, sources),
                targets=_joined(so_far.targets, targets),
            )
    return Scheme(
        labels=[*labels.values()],
        attributes=[*attributes.values()],
        relations=[*relations.values()],
    )


def _label(found: Declaration, names: Renaming) -> LabelSpec:
    is_event, roles = found.section == "events", {}
    for key, takes in found.pairs.items():
        if is_event and not key.startswith("<"):
            name, _, is_required, is_repeated = counted(key)
            roles[name] = RoleSpec(
                name=names("role", name, found.name),
                takes=_labels(takes, names),
                is_required=is_required,
                is_repeated=is_repeated,
            )
    return LabelSpec(name=names("label", found.name), is_event=is_event, roles=[*roles.values()])


def _attribute(found: Declaration, names: Renaming) -> AttributeSpec:
    pairs = found.pairs
    values = [names("value", x, found.name) for x in pairs.get("Value", ())] or [""]
    # For a flag, brat takes any default for "on".
    defaults = [names("value", x, found.name) if any(values) else "" for x in default_in(found)]
    return AttributeSpec(
        name=names("attribute", found.name),
        applies_to=_labels(pairs.get("Arg", ()), names),
        values=[ValueSpec(name=x) for x in dict.fromkeys(values)],
        default=next((x for x in defaults if x in values), None),
    )


def default_in(found: Declaration) -> list[str]:
    return found.pairs.get("<DEFAULT>", [])


def _labels(words: Iterable[str], names: Renaming) -> list[str]:
    return [names("label", x) for x in words]


def _joined(first: Iterable[str], second: Iterable[str]) -> list[str]:
    return list(dict.fromkeys([*first, *second]))
