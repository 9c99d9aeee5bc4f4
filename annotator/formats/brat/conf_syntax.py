"""Reading and amending brat's .conf files: sections of one declaration a line."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from annotator.formats.records import FormatError

_SECTION = re.compile(r"\s*\[(.*)\]\s*")
_MACRO = re.compile(r"(<[A-Za-z_-]+>)=\s*(.*)")
_ALIASES = {"spans": "entities"}
_LONGEST_LINE = 100_000  # macros that hold macros would otherwise grow without bound


class Declaration(NamedTuple):
    section: str
    name: str
    arguments: str  # with macros expanded
    selectable: bool = True

    def spelled(self) -> str:
        return f"{'' if self.selectable else '!'}{self.name}\t{self.arguments}".rstrip()


def declarations(text: str, where: str = "A stored .conf") -> Iterator[Declaration]:
    """A hierarchy comes out flat. A file with no sections has the section ""."""
    section = ""
    macros: dict[str, str] = {}
    for number, line in enumerate(text.split("\n"), start=1):
        line = line.strip()
        if header := _SECTION.fullmatch(line):
            section, macros = _section(header), {}
        elif macro := _MACRO.fullmatch(line):
            macros[macro[1]] = macro[2]
        elif line.strip("-") and not line.startswith("#"):
            for name, value in macros.items():
                if len(line) + line.count(name) * len(value) > _LONGEST_LINE:
                    raise FormatError(where, "Its macros make this line too long.", number)
                line = line.replace(name, value)
            first, *rest = line.split(None, 1) or [""]
            if name := first.removeprefix("!").partition("|")[0]:
                yield Declaration(section, name, "".join(rest), not first.startswith("!"))


def lines_in_sections(text: str) -> Iterator[tuple[str, str]]:
    """Each line with its line end, after the name of the section that it is in."""
    section = ""
    for line in text.removesuffix("\n").split("\n") if text else []:
        if header := _SECTION.fullmatch(line):
            section = _section(header)
        yield section, f"{line}\n"


def amended(text: str, additions: Mapping[str, list[str]]) -> str:
    """The same file with lines added at the end of their sections, which are made if missing."""
    pending = dict(additions)
    lines: list[str] = []

    def close(section: str) -> None:
        end = len(lines)
        while end and not lines[end - 1].strip():
            end -= 1
        lines[end:end] = pending.pop(section, [])

    section = ""
    for line in text.removesuffix("\n").split("\n") if text else []:
        if header := _SECTION.fullmatch(line):
            close(section)
            section = _section(header)
        lines.append(line)
    close(section)
    for section, added in pending.items():
        lines += [*([""] if lines else []), f"[{section}]", *added]
    return "".join(f"{line}\n" for line in lines)


def merged(kept: str, new: str) -> str:
    """`kept`, with what only `new` declares."""
    if not kept:
        return new
    known = {(found.section, found.name) for found in declarations(kept)}
    additions: dict[str, list[str]] = {}
    for found in declarations(new):
        if (found.section, found.name) not in known:
            additions.setdefault(found.section, []).append(found.spelled())
    return amended(kept, additions) if additions else kept


def _section(header: re.Match[str]) -> str:
    name = header[1].strip()
    return _ALIASES.get(name, name)
