"""What stands in the way of giving a mention another label in bulk, where nobody sees a loss."""

from collections.abc import Iterable, Mapping

from annotator.editing.scheme_rules import SchemeRules
from annotator.formats.records import Detail


def misfits(
    rules: SchemeRules, details: Iterable[Detail], labels: Mapping[str, str], id_: str, label: str
) -> dict[Detail, str]:
    """Each of a mention's details that fits its label and would not fit this one, with the fault.

    `labels` are those of the document's mentions, by id.
    """

    def fault(detail: Detail, own: str) -> str:
        ends = [own if x == id_ else labels.get(x, "") for x in (detail.mention, detail.other)]
        if detail.kind == "event":
            return "" if rules.is_event(ends[0]) else f"{own} is no event."
        if detail.kind not in rules.KINDS:
            return ""
        return rules.fault_in_type(detail, ends[0]) or rules.fault_in_ends(detail, *ends)

    return {x: new for x in details if (new := fault(x, label)) and not fault(x, labels[id_])}
