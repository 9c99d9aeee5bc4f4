"""The .conf files of an export. They say what the scheme does, in the words of the loaded ones."""

import re
from collections.abc import Callable, Mapping

from annotator.formats.brat.annotation_conf import annotation_conf
from annotator.formats.brat.conf_reader import (
    ANNOTATION,
    SHORTCUTS,
    TOOLS,
    VISUAL,
    colour_in,
    key_in,
    short_name_in,
)
from annotator.formats.brat.conf_syntax import Declaration, amended, declarations, rewritten
from annotator.formats.brat.conf_usage import Usage
from annotator.formats.scheme import LabelSpec, Scheme, Spec, by_word
from annotator.formats.spelling import conf_word

# In [labels], brat takes | for a separator, <…> for a macro, and a first ! for "not to be chosen".
_SYNTAX = re.compile(r"\||<(?=.*>)|^!")
_LOOK_ALIKES = {"|": "¦", "<": "＜", "!": "！"}


def conf_files(scheme: Scheme, usage: Usage) -> dict[str, str]:
    loaded = scheme.conf_files
    return {
        **loaded,
        **({TOOLS: _tools(loaded.get(TOOLS, ""), usage)} if usage.terminologies else {}),
        ANNOTATION: annotation_conf(scheme, usage),
        VISUAL: _visual(loaded.get(VISUAL, ""), scheme),
        SHORTCUTS: _shortcuts(loaded.get(SHORTCUTS, ""), scheme),
    }


def _parts(scheme: Scheme) -> dict[str, Spec]:
    """These files know a part by its word alone. Of several kinds that share one, labels win."""
    roles = [role for label in scheme.labels for role in label.roles]
    kinds = (roles, scheme.attributes, scheme.relations, scheme.labels)
    parts: list[dict[str, Spec]] = [by_word(x) for x in kinds]
    former = {word: x for some in parts for word, x in some.items()}
    return former | {word: x for some in parts for word, x in some.items() if word == x.spelled}


def _visual(text: str, scheme: Scheme) -> str:
    parts, found = _parts(scheme), list(declarations(text))
    # By section and spelling, the word whose line counts: of merged types, that of the one kept.
    owners: dict[tuple[str, str], str] = {}
    for x in sorted((x for x in found if x.name in parts), key=lambda x: not _is_todays(x, parts)):
        owners.setdefault((x.section, parts[x.name].spelled), x.name)
    edits: dict[str, Callable[[Declaration, Spec], Declaration]]
    edits = {"labels": _shown, "drawing": _drawn}

    def edit(x: Declaration) -> Declaration | None:
        if x.section not in edits or x.name not in parts:
            return x
        is_owner = owners[x.section, parts[x.name].spelled] == x.name
        return edits[x.section](x, parts[x.name]) if is_owner else None

    additions = {}
    for section, change in edits.items():
        words = dict.fromkeys(
            [*(x.spelled for x in scheme.labels), *(x.spelled for x in parts.values())]
        )
        missing = (x for x in words if (section, x) not in owners)
        new = (change(Declaration(section, conf_word(x)), parts[x]) for x in missing)
        additions[section] = [x.spelled() for x in new if x.terms or x.arguments]
    return amended(rewritten(text, edit), additions)


def _is_todays(found: Declaration, parts: Mapping[str, Spec]) -> bool:
    return found.name == parts[found.name].spelled


def _renamed(word: str, part: Spec) -> str:
    return word if word == part.spelled else conf_word(part.spelled)


def _shown(found: Declaration, part: Spec) -> Declaration:
    """brat shows a type's first term, and a later one where that does not fit."""
    name, terms = _term(part.name), found.terms
    if part.spelling or (terms and found.name != part.spelled):
        terms = (name, *terms[1:])
    if isinstance(part, LabelSpec):
        short = _term(part.short_name)
        if short not in (short_name_in(found), *terms[1:]) or (short and short not in terms):
            terms = (*(terms[:1] or [name]), *filter(None, [short]))
    is_same = terms == found.terms or (not part.spelling and terms == (found.name,))
    return found._replace(name=_renamed(found.name, part), terms=found.terms if is_same else terms)


def _term(name: str) -> str:
    return _SYNTAX.sub(lambda x: _LOOK_ALIKES[x[0]], name)


def _drawn(found: Declaration, part: Spec) -> Declaration:
    found = found._replace(name=_renamed(found.name, part))
    if not isinstance(part, LabelSpec) or part.colour in ("", colour_in(found)):
        return found
    others = {key: x for key, x in found.pairs.items() if key != "bgColor"}
    return found.with_pairs({"bgColor": [part.colour]} | others)


def _shortcuts(text: str, scheme: Scheme) -> str:
    parts, holders = _parts(scheme), {x.key: x for x in scheme.labels if x.key}
    given = {
        (key_in(x), parts[x.arguments].name) for x in declarations(text) if x.arguments in parts
    }

    def edit(x: Declaration) -> Declaration | None:
        part, key = parts.get(x.arguments), key_in(x)
        is_changed = isinstance(part, LabelSpec) and (part.key, part.name) not in given
        if key and (is_changed or holders.get(key, part) is not part):
            return None
        return x._replace(arguments=_renamed(x.arguments, part)) if part else x

    text = rewritten(text, edit)
    taken = {key_in(x) for x in declarations(text)}
    lines = [f"{key}\t{conf_word(x.spelled)}" for key, x in holders.items() if key not in taken]
    return amended(text, {"": lines})


def _tools(text: str, usage: Usage) -> str:
    """brat wants addresses for a source of codes. These lead nowhere, and so send nothing out."""
    known = {found.name for found in declarations(text) if found.section == "normalization"}
    missing = sorted({conf_word(name) for name in usage.terminologies} - known - {""})
    lines = [f"{name}\t<URL>:about:blank, <URLBASE>:about:blank?%s" for name in missing]
    return amended(text, {"normalization": lines}) if lines else text
