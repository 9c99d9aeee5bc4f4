"""What a change of the scheme does to details. The same rules change today's work and its past.

Rule(["attribute"], "Neg", new_name="Negated")                 renames a type, or merges it
Rule(["attribute"], "Severity", "low", new_values={"low": "mild"})      so for a value
Rule(["argument"], "Theme", label_ids=[7], deletes=True)       deletes a role of one event
"""

from collections.abc import Iterable, Mapping, Sequence
from string import digits
from typing import Any, NamedTuple

from annotator.formats.records import Detail, DetailKey


class Rule(NamedTuple):
    kinds: Sequence[str]
    name: str | None = None  # it is for details with this name, or with any
    value: str | None = None
    label_ids: Sequence[int] = ()  # and only on mentions with one of these labels
    spared: Sequence[str] = ()  # roles that only look like a numbered one of `name`
    new_name: str | None = None
    new_values: Mapping[str, str] = {}
    deletes: bool = False

    def is_for(self, detail: Detail) -> bool:
        """Whatever its mention's label."""
        if detail.kind not in self.kinds or self.value not in (None, detail.value):
            return False
        if detail.kind == "argument" and detail.name not in self.spared:
            return self.name in (None, detail.name, detail.name.rstrip(digits))
        return self.name in (None, detail.name)

    def applied(self, detail: Detail, label_id: int | None) -> Detail:
        if not self.is_for(detail) or (self.label_ids and label_id not in self.label_ids):
            return detail
        if self.deletes:
            return detail._replace(value=None)
        name, value = detail.name, detail.value
        if self.new_name is not None:
            name = self.new_name + name.removeprefix(self.name or "")  # Theme2 keeps its number
        return detail._replace(name=name, value=value if value is None else self.new_value(value))

    def new_value(self, value: str) -> str:
        return self.new_values.get(value, value)


def scheme_operation(text: str, rules: Sequence[Rule]) -> dict[str, Any]:
    """For a set's log."""
    return {"kind": "change_scheme", "text": text, "rules": [rule._asdict() for rule in rules]}


def rules_in(operation: Mapping[str, Any]) -> list[Rule]:
    return [Rule(**fields) for fields in operation.get("rules", ())]


def rewritten(details: Iterable[Detail], rule: Rule, label_ids: Mapping[str, int]) -> list[Detail]:
    """Apply a rule to a set's details. `label_ids` are those of its mentions.

    Where a merge gives a mention two values, that of the type that stays holds, and a question
    tells of the other. A field's two texts are joined.
    """
    found: dict[DetailKey, Detail] = {}
    questions = []
    for detail in details:
        new = rule.applied(detail, label_ids.get(detail.mention))
        rival = found.get(new.key)
        if rival is None or rival.value is None:
            found[new.key] = new
        elif new.value not in (None, rival.value):
            kept, lost = (new, rival) if new.key == detail.key else (rival, new)
            if new.kind == "field":
                kept = kept._replace(value="; ".join(filter(None, (kept.value, lost.value))))
            else:
                said = f"Before a merge, its {kept.name} was also “{lost.value or 'on'}”."
                questions.append(Detail("question", kept.mention, "", "", said))
            found[new.key] = kept
    for question in questions:
        earlier = found.get(question.key, question._replace(value=None)).value
        text = " / ".join(filter(None, (earlier, question.value)))
        found[question.key] = question._replace(value=text)
    return list(found.values())
