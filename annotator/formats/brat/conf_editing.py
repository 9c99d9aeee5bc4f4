"""Changes to a project's labels and attributes, carried into the .conf files that it keeps."""

import re
from collections.abc import Mapping

from annotator.formats.brat.conf_reading import ANNOTATION, SHORTCUTS, VISUAL, Attribute
from annotator.formats.brat.conf_syntax import amended, declarations
from annotator.formats.brat.conf_writing import safe

Files = Mapping[str, str]


def renamed(files: Files, old: str, new: str) -> dict[str, str]:
    # As a line's name, as an argument's type, or as what a key stands for. Not as a role or value.
    name = re.compile(rf"(?<![^\s!:|=]){re.escape(old)}(?![^\s,|])")
    values = re.compile(r"(Value:\S+|^\s*#.*)", re.MULTILINE)

    def within(text: str) -> str:
        parts = values.split(text)
        parts[::2] = [name.sub(lambda _: safe(new), part) for part in parts[::2]]
        return "".join(parts)

    changed = {file: within(files[file]) for file in (ANNOTATION, VISUAL) if file in files}
    if SHORTCUTS in files:
        target = rf"(?m)(?<=\S)([\t ]+){re.escape(old)}[\t ]*$"
        changed[SHORTCUTS] = re.sub(target, lambda found: found[1] + safe(new), files[SHORTCUTS])
    return {**files, **changed}


def merged_into(files: Files, old: str, kept: str) -> dict[str, str]:
    """What was allowed for the old label is then allowed for the kept one."""
    own_line = re.compile(rf"(?m)^([\t ]*)!?{re.escape(old)}(?![^\s|]).*\n?")
    left = dict(files)
    if VISUAL in files:
        left[VISUAL] = own_line.sub("", files[VISUAL])
    if ANNOTATION in files:
        # It stays as a heading that can't be chosen, since other labels may stand below it.
        left[ANNOTATION] = own_line.sub(lambda found: f"{found[1]}!\0\n", files[ANNOTATION])
    left = renamed(with_key(left, old, ""), old, kept)
    return {name: text.replace("\0", safe(old)) for name, text in left.items()}


def with_key(files: Files, label: str, key: str) -> dict[str, str]:
    """An export adds the line for a key that has none, so the old lines only need to go."""
    if SHORTCUTS not in files:
        return dict(files)
    lines = files[SHORTCUTS].splitlines(keepends=True)
    kept = (
        line
        for line in lines
        if not any(x.name.upper() == key or x.arguments == label for x in declarations(line))
    )
    return {**files, SHORTCUTS: "".join(kept)}


def with_colour(files: Files, label: str, colour: str) -> dict[str, str]:
    def recoloured(found: re.Match[str]) -> str:
        others = [x.strip() for x in found[2].split(",") if not x.strip().startswith("bgColor:")]
        return found[1] + ", ".join([f"bgColor:{colour}", *others])

    if VISUAL not in files:
        return dict(files)
    drawing = rf"(?m)^([\t ]*{re.escape(label)}[\t ]+)(\w+:.*)$"
    return {**files, VISUAL: re.sub(drawing, recoloured, files[VISUAL])}


def with_attribute(files: Files, attribute: Attribute) -> dict[str, str]:
    line = f"{attribute.name}\tArg:{'|'.join(attribute.applies_to)}"
    line += f", Value:{'|'.join(attribute.values)}" if attribute.values else ""
    return {**files, ANNOTATION: amended(files.get(ANNOTATION, ""), {"attributes": [line]})}
