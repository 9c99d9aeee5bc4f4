"""Writing annotation.conf from a scheme, in the order and spelling of the one that was loaded.

A line that still says what the scheme does keeps its bytes, as do comments and headings. Any other
is written anew in its place, or goes. Types that have no line are added to their section.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from annotator.formats.brat.conf_reader import (
    ANNOTATION,
    OVERLAP_RULES,
    SECTIONS,
    counted,
    default_in,
    ends_of,
    is_equivalence,
)
from annotator.formats.brat.conf_syntax import Declaration, Pairs, amended, declarations, rewritten
from annotator.formats.brat.conf_usage import Usage
from annotator.formats.scheme import (
    USED,
    USUAL,
    AttributeSpec,
    LabelSpec,
    RelationSpec,
    Scheme,
    Spec,
    by_word,
)
from annotator.formats.spelling import conf_word

_ANY = ["<ANY>"]
_ANY_OVERLAP = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"
_EQUIVALENCE = ["symmetric-transitive"]
_MARKS = {(True, False): "", (False, False): "?", (False, True): "*", (True, True): "+"}


def annotation_conf(scheme: Scheme, usage: Usage) -> str:
    return _Writer(scheme, usage).text()


class _Writer:
    def __init__(self, scheme: Scheme, usage: Usage) -> None:
        self._scheme, self._usage = scheme, usage
        self._loaded = scheme.conf_files.get(ANNOTATION, "")
        self._found = list(declarations(self._loaded))
        self._words = {x.name for x in self._found}
        for pairs in (x.pairs for x in self._found):
            self._words.update((counted(key)[0] for key in pairs), *pairs.values())
        self._labels = by_word(scheme.labels)
        self._attributes, self._relations = by_word(scheme.attributes), by_word(scheme.relations)

    def text(self) -> str:
        changes = self._changes()
        text = rewritten(self._loaded, lambda found: changes.get(found, found))
        declared = {(x.section, x.name) for x in declarations(text)}
        additions: dict[str, list[str]] = {section: [] for section in SECTIONS}
        for some in (self._missing, self._only_used):
            for new in [x for x in some(declared) if (x.section, x.name) not in declared]:
                additions[new.section].append(new.spelled())
                declared.add((new.section, new.name))
        additions["relations"] += [x.spelled() for x in self._with_other_roles(text)]
        if not any(name in OVERLAP_RULES for _, name in declared):
            additions["relations"].append(_ANY_OVERLAP)
        return amended(text, additions)

    def _changes(self) -> dict[Declaration, Declaration | None]:
        """What becomes of the loaded declarations."""
        changes: dict[Declaration, Declaration | None] = {}
        lines: dict[tuple[str, str], list[Declaration]] = defaultdict(list)  # of each type
        for x in self._found:
            if x.section in ("entities", "events") and x.name in self._labels:
                lines["label", self._labels[x.name].name].append(x)
            elif x.section == "attributes" and x.name in self._attributes and x.selectable:
                lines["attribute", self._attributes[x.name].name].append(x)
            elif ends_of(x) and x.name in self._relations and x.selectable:
                lines["relation", self._relations[x.name].name].append(x)
            elif (
                x.selectable and x.section in SECTIONS and (x.section != "relations" or ends_of(x))
            ):
                changes[x] = None  # its type has been deleted
            elif x.name in OVERLAP_RULES:
                changes[x] = x.with_pairs({key: self._spelled(y) for key, y in x.pairs.items()})
        for (kind, name), own in lines.items():
            if kind == "label":
                new = self._label_lines(own, self._labels[name])
            elif kind == "attribute":
                new = self._attribute_lines(own, self._attributes[name])
            else:
                new = self._relation_lines(own, self._relations[name])
            changes |= dict.fromkeys(own) | new
        return changes

    def _missing(self, declared: Collection[tuple[str, str]]) -> Iterator[Declaration]:
        for label in self._scheme.labels:
            word = self._word(label)
            if ("entities", word) not in declared and ("events", word) not in declared:
                yield self._label(Declaration(_section_of(label), word), label)
        for relation in self._scheme.relations:
            used = self._usage.relation_roles.get(relation.spelled) or [("Arg1", "Arg2")]
            for first, second in used if relation.sources and relation.targets else ():
                yield self._new_relation(relation, first, second)
        for attribute in self._scheme.attributes:
            is_wanted = (
                attribute.origin != USUAL or attribute.spelled in self._usage.attribute_values
            )
            if is_wanted and attribute.applies_to:
                yield self._attribute(Declaration("attributes", ""), attribute)

    def _with_other_roles(self, text: str) -> Iterator[Declaration]:
        """A learned relation has a line for each way in which files call its arguments."""
        lines = {(x.name, *ends) for x in declarations(text) if (ends := ends_of(x))}
        with_lines = {name for name, *_ in lines}
        for x in self._scheme.relations:
            if x.origin == USED and (word := self._word(x)) in with_lines:
                used = self._usage.relation_roles.get(x.spelled, ())
                yield from (self._new_relation(x, *y) for y in used if (word, *y) not in lines)

    def _new_relation(self, relation: RelationSpec, first: str, second: str) -> Declaration:
        arguments = f"{conf_word(first)}:, {conf_word(second)}:"
        return self._relation(Declaration("relations", "", arguments), relation)

    def _only_used(self, _: Collection[tuple[str, str]]) -> Iterator[Declaration]:
        """What exported lines use although the scheme has no such type."""

        def declaration(section: str, name: str, pairs: Pairs) -> Declaration:
            return Declaration(section, self._defused(name)).with_pairs(pairs)

        for name, roles in self._usage.event_roles.items():
            yield declaration("events", name, {f"{conf_word(x)}*": _ANY for x in sorted(roles)})
        for name, used in self._usage.relation_roles.items():
            yield from (
                declaration("relations", name, {conf_word(x): _ANY for x in y}) for y in used
            )
        for name in self._usage.equivalences:
            ends = {"Arg1": _ANY, "Arg2": _ANY, "<REL-TYPE>": _EQUIVALENCE}
            yield declaration("relations", name, ends)
        for name, values in self._usage.attribute_values.items():
            listed = sorted({conf_word(x) for x in values})
            yield declaration("attributes", name, {"Arg": _ANY, "Value": listed})

    def _label_lines(
        self, lines: Sequence[Declaration], label: LabelSpec
    ) -> dict[Declaration, Declaration]:
        """Of labels that were merged, the line of the one that was kept stays."""
        fitting = [x for x in lines if x.section == _section_of(label) or not x.selectable]
        if not fitting:
            return {}
        first = min(fitting, key=lambda x: (x.name != label.spelled, not x.selectable))
        word = self._word(label)
        others = {x: x._replace(name=word) for x in lines if x.name == first.name}
        return others | ({first: self._label(first, label)} if first.selectable else {})

    def _label(self, found: Declaration, label: LabelSpec) -> Declaration:
        pairs, roles = found.pairs, by_word(label.roles)
        if label.is_event:
            marks = {roles[x[0]].name: x[1:] for x in map(counted, pairs) if x[0] in roles}
            special, pairs = {key: x for key, x in pairs.items() if key.startswith("<")}, {}
            for role in label.roles:
                count = role.is_required, role.is_repeated
                mark, *loaded_count = marks.get(role.name, ("", None))
                mark = mark if tuple(loaded_count) == count else _MARKS[count]
                pairs[f"{self._word(role)}{mark}"] = self._spelled(role.takes)
            pairs |= special
        return found._replace(name=self._word(label)).with_pairs(pairs)

    def _attribute_lines(
        self, lines: Sequence[Declaration], attribute: AttributeSpec
    ) -> dict[Declaration, Declaration]:
        first = min(lines, key=lambda x: x.name != attribute.spelled)
        new = self._attribute(first, attribute)
        said = {key: {y for x in lines for y in x.pairs.get(key, ())} for key in ("Arg", "Value")}
        is_same = all(words == {*new.pairs.get(key, ())} for key, words in said.items())
        if (
            is_same
            and default_in(new) == default_in(first)
            and {x.name for x in lines} == {new.name}
        ):
            return {x: x for x in lines} | ({first: new} if len(lines) == 1 else {})
        return {first: new} if attribute.applies_to else {}

    def _attribute(self, found: Declaration, attribute: AttributeSpec) -> Declaration:
        values = {x.name: self._word(x) for x in attribute.values if x.name}
        default, listed = default_in(found), found.pairs.get("Value")
        if attribute.default in values:
            default = [values[attribute.default or ""]]
        elif attribute.default == "" and not values:
            default = default or ["true"]
        elif not listed or set(default) <= set(listed):  # else it never counted, and may stay
            default = []
        said = {"Arg": self._spelled(attribute.applies_to), "Value": [*values.values()]}
        pairs = found.pairs | said | {"<DEFAULT>": default}
        return found._replace(name=self._word(attribute)).with_pairs(pairs)

    def _relation_lines(
        self, lines: Sequence[Declaration], relation: RelationSpec
    ) -> dict[Declaration, Declaration]:
        """Several lines allow fewer pairs than one would. They stay while they name all labels."""
        wanted = [self._spelled(relation.sources), self._spelled(relation.targets)]
        kept, named = {}, [set[str](), set[str]()]
        for x in lines:
            loaded = [self._spelled(x.pairs[key]) for key in ends_of(x)]
            ends = [[y for y in some if y in wanted[at]] for at, some in enumerate(loaded)]
            if all(ends):
                kept[x] = self._relation(x, relation, ends)
                named = [some | {*ends[at]} for at, some in enumerate(named)]
        if named == [set(x) for x in wanted] or not all(wanted):
            return kept
        return {lines[0]: self._relation(lines[0], relation)}

    def _relation(
        self, found: Declaration, relation: RelationSpec, ends: Sequence[list[str]] = ()
    ) -> Declaration:
        ends = ends or [self._spelled(relation.sources), self._spelled(relation.targets)]
        found = found._replace(name=self._word(relation))
        pairs = found.pairs | dict(zip(ends_of(found), ends, strict=False))
        if is_equivalence(found) != relation.is_equivalence or (
            relation.is_equivalence and found not in self._found and "<REL-TYPE>" not in pairs
        ):
            # Without a word on it, brat would take a relation called Equiv for an equivalence.
            plain = ["directed"] if found.name == "Equiv" else []
            pairs["<REL-TYPE>"] = _EQUIVALENCE if relation.is_equivalence else plain
        return found.with_pairs(pairs)

    def _spelled(self, labels: Iterable[str]) -> list[str]:
        """Words that are no label's stay: <ANY>, or the name of a heading."""
        words = (self._word(self._labels[x]) if x in self._labels else x for x in labels)
        return list(dict.fromkeys(x if x.startswith("<") else self._defused(x) for x in words))

    def _word(self, spec: Spec) -> str:
        return self._defused(spec.spelled)

    def _defused(self, word: str) -> str:
        return word if word in self._words else conf_word(word)


def _section_of(label: LabelSpec) -> str:
    return "events" if label.is_event else "entities"
