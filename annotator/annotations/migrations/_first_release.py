"""Reading the .ann and annotation.conf texts that the first release stored.

A migration must do the same for good, so this stands apart from today's readers. What was stored
had been checked and respelled, which keeps it short.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

LONGEST_NAME = 100
_KINDS = {"A": "attribute", "M": "attribute", "#": "note", "R": "relation", "N": "code"}


class Detail(NamedTuple):
    kind: str
    mention: str
    name: str
    other: str
    value: str | None
    release: str = ""
    event: str = ""
    other_event: str = ""
    group: int = 0


def details_in(ann: str) -> list[Detail]:
    lines = []
    for line in re.split(r"[\r\n]+", ann):
        if line and line[0] != "T":
            id_, _, rest = line.partition("\t")
            data, _, tail = rest.partition("\t")
            lines.append((id_, data.split(), tail))
    triggers = {id_: words[0].rpartition(":")[2] for id_, words, _ in lines if id_[0] == "E"}
    first_events = {trigger: id_ for id_, trigger in reversed(triggers.items())}

    def end(word: str) -> tuple[str, str]:
        id_ = word.rpartition(":")[2]
        mention = triggers.get(id_, id_)
        return mention, "" if id_ in (mention, first_events.get(mention)) else id_

    found: dict[tuple[object, ...], Detail] = {}
    groups = 0
    for id_, (name, *words), tail in lines:
        if id_[0] == "E":
            details = [Detail("event", triggers[id_], "", "", "", event=id_)]
            roles = [word.rpartition(":")[0] for word in words]
            for written, (other, its) in zip(roles, map(end, words), strict=True):
                role = stem if (stem := written.rstrip("0123456789")) in roles else written
                details.append(Detail("argument", triggers[id_], role, other, "", "", id_, its))
        elif id_ == "*":
            groups += 1
            ends = map(end, words)
            details = [Detail("equivalence", x, name, "", "", "", y, "", groups) for x, y in ends]
        else:
            kind, (mention, event), value = _KINDS[id_[0]], end(words[0]), " ".join(words[1:])
            other, other_event = end(words[1]) if kind == "relation" else ("", "")
            if kind == "code" and _is_code(value):
                name = value
            elif kind == "code":
                kind, name = "reference", f"{name} {value}"
            value = {"attribute": value, "relation": ""}.get(kind, tail)
            details = [Detail(kind, mention, name, other, value, "", event, other_event)]
        for detail in details:
            key = detail[:4] + detail[6:]
            first = found.setdefault(key, detail)
            if first is not detail and detail.kind == "note":
                found[key] = first._replace(value=f"{first.value} / {detail.value}")
    return list(found.values())


def declarations(conf: str) -> Iterator[tuple[str, str, dict[str, list[str]]]]:
    """Yield each type that can be chosen: its section, its name, and its arguments by role.

    A role keeps the mark of how often it occurs: Theme+.
    """
    section = ""
    macros: dict[str, str] = {}
    above: dict[int, str] = {}  # by depth, the last line's arguments
    for raw in conf.split("\n"):
        line, depth = raw.strip(), len(raw) - len(raw.lstrip())
        if header := re.fullmatch(r"\[(.*)\]", line):
            section, macros, above = header[1].strip(), {}, {}
        elif macro := re.fullmatch(r"(<[A-Za-z_-]+>)=\s*(.*)", line):
            macros[macro[1]] = macro[2]
        elif line.strip("-") and line[0] != "#":
            for name, value in (*macros.items(), ("<INHERIT>", above.get(depth - 1, "")[:100_000])):
                line = line.replace(name, value)
            name, *rest = line.split(None, 1) or [""]
            above[depth] = "".join(rest)
            parts = re.split(r",|(?<=[^\s:|])\s+(?=[^\s,:|]{1,100}:)", above[depth])
            roles = {
                role.strip(): list(dict.fromkeys(filter(None, map(str.strip, listed.split("|")))))
                for role, colon, listed in (x.partition(":") for x in parts)
                if colon and role.strip()
            }
            if not name.startswith("!"):
                yield section, name.partition("|")[0], roles


def _is_code(name: str) -> bool:
    system, _, code = name.partition(":")
    return bool(system and code) and " " not in name and len(name) <= LONGEST_NAME
