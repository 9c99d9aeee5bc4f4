"""A set's past, worked out by applying its logged edits one after another.

It is told in today's names. A change of the scheme is an edit in the log of each set that it
concerns, so an earlier step is what it was then, with the rules of the later changes applied.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from annotator.annotations.content import Content, ids_spoken_of
from annotator.annotations.detail_rules import Rule, rewritten, rules_in
from annotator.annotations.models import AnnotationSet, DetailKind, EditLog, Verdict
from annotator.annotations.rejections import Rejection
from annotator.formats.records import Detail, DetailKey, FileMention
from ml.mentions import Fragments, as_fragments, tidy

_MOST_SHOWN = 20  # changes of one step

Span = tuple[str, Fragments]  # a label's name today, and fragments


class Step(NamedTuple):
    revision: int
    at: datetime
    username: str  # empty for what the work began with
    changes: list[str]
    mentions: int  # afterwards


class Replay:
    """While `steps` is iterated, this holds the work as it was after the step last given."""

    def __init__(self, work: AnnotationSet, details_now: Sequence[Detail]) -> None:
        self._document, self._details_now = work.document, details_now
        labels = list(work.document.project.labels.values_list("id", "name", "merged_ids"))
        self._names = {pk: name for pk, name, _ in labels}
        self._heirs = {pk: name for _, name, merged in labels for pk in merged}
        self._ids = work.document.project.label_ids()
        deleted = work.document.project.deleted_labels
        self._deleted = {pk: label["names"][0] for label in deleted for pk in label["ids"]}
        for label in deleted:
            self._ids = dict.fromkeys(label["names"], label["ids"][0]) | self._ids
        log = EditLog.objects.filter(annotation_set=work.pk or work.copied_from or 0)
        self._edits = list(log.select_related("user").order_by("revision"))
        self._log = [operation for edit in self._edits for operation in edit.operations]
        self._rules = [rule for operation in self._log for rule in rules_in(operation)]
        self._rules_ahead = list(self._rules)
        self._label_ids: dict[str, int] = {}  # of each mention, also after its removal
        self._mentions: dict[str, FileMention] = {}
        self._details: dict[DetailKey, Detail] = {}
        self._operations: dict[str, dict[str, Any]] = {}  # the last on each mention
        # The last `decide` operation on each span. Its verdict is None if it undid a decision.
        self.decisions: dict[Span, dict[str, Any]] = {}
        self.rejections: dict[Rejection, bool] = {}  # false once one is taken back

    def content_at(self, revision: int) -> Content | None:
        """Replay up to a revision, and return the work as it was then. None if there is none."""
        return self.content if any(step.revision == revision for step in self.steps()) else None

    @property
    def content(self) -> Content:
        """A log may begin without the events of a loaded file. What it never names was there."""
        named = {x.key for x in self._logged_details(whatever_the_label=False)}
        named |= {x.key for x in self._logged_details(whatever_the_label=True)}
        logged = list(self._details.values())
        for rule in self._rules_ahead:
            logged = rewritten(logged, rule, self._label_ids)
        named |= {x.key for x in logged}
        details = [*(x for x in self._details_now if x.key not in named), *logged]
        gone = self._doubles()
        gone |= {id_ for id_, x in self._operations.items() if x["label_id"] in self._deleted}
        return Content([x for x in self._mentions.values() if x.id not in gone], details)

    @property
    def past_details(self) -> list[Detail]:
        """All that its log has set, in today's names, but for what the scheme no longer has."""
        return [x for x in self._logged_details(whatever_the_label=False) if x.value is not None]

    @property
    def lost_labels(self) -> set[str]:
        """The names of its mentions' labels that were merged with no record of into what."""
        nameless = (x for x in self._operations.values() if not self._label_of(x))
        return {x["label"] for x in nameless if x["label_id"] not in self._deleted}

    def steps(self) -> Iterator[Step]:
        for number, edit in enumerate(self._edits):
            if number == 0 and edit.user and edit.revision == 1:
                yield Step(0, edit.created_at, "", [], 0)  # an empty beginning is not logged
            said = [(x["kind"], self._apply(x)) for x in edit.operations]
            said = [(kind, x) for kind, x in said if x and (edit.user or kind != "decide")]
            changes = [x for _, x in said[:_MOST_SHOWN]]
            outcomes = [x for kind, x in said[_MOST_SHOWN:] if kind == "set_status"]
            if more := len(said[_MOST_SHOWN:]) - len(outcomes):
                changes.append(f"and {more:,} more")
            username = edit.user.username if edit.user else ""
            mentions = len(self._mentions)
            yield Step(edit.revision, edit.created_at, username, changes + outcomes, mentions)

    def _apply(self, operation: dict[str, Any]) -> str:
        """Apply an operation, and say what it changed."""
        kind = operation["kind"]
        if "label" in operation and "label_id" not in operation:  # the oldest edits have none
            operation = operation | {"label_id": self._ids.get(operation["label"], 0)}
        if kind in ("add", "change"):
            new = self._mention_in(operation)
            old, self._mentions[new.id] = self._mentions.get(new.id), new
            self._operations[new.id], self._label_ids[new.id] = operation, operation["label_id"]
            if old:
                return f"Changed {self._quoted(old)} to {self._quoted(new)}"
            return f"Added {self._quoted(new)}"
        if kind == "decide":
            return self._decide(operation)
        if kind == "reject_detail":
            return self._reject_detail(operation)
        if kind == "remove":
            return f"Removed {self._quoted(self._remove(operation['id']))}"
        if kind == "set_detail":
            return self._set_detail(Detail(**operation["detail"]))
        if kind == "merge_labels":
            for id_ in self._doubles(operation["label"]):
                self._remove(id_)
            return f"Merged the label {operation['label']} into {operation['into']}"
        if kind == "change_scheme":
            for rule in rules_in(operation):
                details = rewritten(self._details.values(), rule, self._label_ids)
                self._details = {detail.key: detail for detail in details}
                del self._rules_ahead[0]
            return str(operation["text"])
        if kind == "change_accepted":
            return "Changed accepted work"
        if kind == "cause":
            return str(operation["text"])
        return {"open": "Reopened"}.get(operation["status"], operation["status"].capitalize())

    def _decide(self, operation: dict[str, Any]) -> str:
        span = self._mention_in(operation)
        if self._label_of(operation):
            self.decisions[span.label, tidy(self._document.text, span.fragments)] = operation
        is_news = operation["verdict"] == Verdict.REJECTED and operation.get("was_suggested", True)
        return f"Rejected {self._quoted(span)}" if is_news else ""

    def _reject_detail(self, operation: dict[str, Any]) -> str:
        about = Rejection.given(operation["about"])
        self.rejections[about] = operation["is_rejected"]
        if not operation["is_rejected"] or not operation.get("was_suggested", True):
            return ""
        words = " … ".join(self._document.text[start:end] for start, end in about.fragments)
        return f"Rejected {' '.join(filter(None, (about.name, about.value)))} for “{words[:80]}”"

    def _remove(self, id_: str) -> FileMention | None:
        self._operations.pop(id_, None)
        return self._mentions.pop(id_, None)

    def _set_detail(self, detail: Detail) -> str:
        self._details[detail.key] = detail
        if detail.kind not in DetailKind.values:  # they only come and go with their mentions
            return ""
        today = _after(self._rules_ahead, detail, self._label_ids.get(detail.mention))
        if today.value is None and detail.value is not None:
            return f"{self._described(detail)}, since deleted from the scheme"
        return self._described(today)

    def _described(self, detail: Detail) -> str:
        kind, name, is_set = detail.kind, detail.name, detail.value is not None
        mention, other = (
            self._quoted(self._mentions.get(x)) for x in (detail.mention, detail.other)
        )
        verb, value = "Set" if is_set else "Removed", f": {detail.value}" if detail.value else ""
        if kind == "field":
            return f"{verb} the field {name}{value}"
        if kind == "event":
            return f"{'Added' if is_set else 'Removed'} the event {detail.event} of {mention}"
        if kind == "argument":
            return f"{verb} {name} of the event {detail.event} of {mention}: {other}"
        if kind == "equivalence":
            verb, word = ("Put", "into") if is_set else ("Took", "out of")
            return f"{verb} {mention} {word} group {detail.group} of {name}"
        if kind == "relation":
            return f"{verb} relation {name} of {mention} to {other}"
        if kind == "field_link":
            return f"{verb} relation {name} of {mention} to the field {detail.value or ''}".strip()
        what = "note" if kind == "note" else f"{kind} {name}".strip()
        return f"{verb} {what} of {mention}{value}"

    def _logged_details(self, *, whatever_the_label: bool) -> Iterator[Detail]:
        """Yield each in today's names. What has been deleted from the scheme has no value."""
        ahead = [x._replace(label_ids=()) if whatever_the_label else x for x in self._rules]
        label_ids = {}
        for operation in self._log:
            del ahead[: len(operation.get("rules", ()))]
            if operation["kind"] in ("add", "change"):
                label_ids[operation["id"]] = operation.get("label_id")
            elif "detail" in operation:
                detail = Detail(**operation["detail"])
                yield _after(ahead, detail, label_ids.get(detail.mention))

    def _doubles(self, just_merged: str = "") -> set[str]:
        """The ids that a merge of labels drops, since their words have its other label too."""
        merged = [id_ for id_, x in self._operations.items() if x["label_id"] in self._heirs]
        if not merged:
            return set()
        spoken_of = ids_spoken_of([*self._details_now, *self._details.values()])
        may_go = {id_ for id_ in merged if id_ not in spoken_of and not self._mentions[id_].flag}
        doubles: set[str] = set()
        first_label_ids: dict[Span, int] = {}
        for id_, operation in sorted(
            self._operations.items(), key=lambda x: (x[0] in may_go, x[1]["label"] == just_merged)
        ):
            span = self._mentions[id_].label, self._mentions[id_].fragments
            first = first_label_ids.setdefault(span, operation["label_id"])
            if id_ in may_go and first != operation["label_id"]:
                doubles.add(id_)
        return doubles

    def _label_of(self, operation: dict[str, Any]) -> str | None:
        """Today's name. It goes by the id, since another label may have taken the old name."""
        return self._names.get(operation["label_id"]) or self._heirs.get(operation["label_id"])

    def _mention_in(self, operation: dict[str, Any]) -> FileMention:
        label = self._label_of(operation) or operation["label"]
        if operation["label_id"] in self._deleted:
            label = f"{self._deleted[operation['label_id']]}, since deleted"
        fragments = as_fragments(operation["fragments"])
        return FileMention(operation.get("id", ""), label, fragments, operation.get("flag", ""))

    def _quoted(self, mention: FileMention | None) -> str:
        if mention is None:
            return "a mention"
        words = " … ".join(self._document.text[start:end] for start, end in mention.fragments)
        return f"“{words[:80]}” ({mention.label})"


def _after(rules: Sequence[Rule], detail: Detail, label_id: int | None) -> Detail:
    for rule in rules:
        detail = rule.applied(detail, label_id)
    return detail
