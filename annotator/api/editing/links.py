"""A set's events, equivalences and odd normalisations, as the editor lists them."""

from typing import Any

from annotator.annotations.content import Content


def links_in(content: Content) -> list[dict[str, Any]]:
    labels = {mention.id: mention.label for mention in content.mentions}
    links: dict[object, dict[str, Any]] = {}
    for detail in content.attached_details:
        member = {"role": "", "mention": detail.mention}
        if detail.kind == "reference":
            type_, _, target = detail.name.partition(" ")
            text = f"{target} {detail.value}".strip()
            links[detail.key] = {"type": type_, "members": [member], "text": text}
        elif detail.kind == "argument":
            new = {"type": labels[detail.mention], "members": [member], "text": ""}
            event: dict[str, Any] = links.setdefault(detail.event, new)
            event["members"].append({"role": detail.name, "mention": detail.other})
        elif detail.kind == "equivalence":
            group = links.setdefault(detail.group, {"type": detail.name, "members": [], "text": ""})
            group["members"].append(member)
    return list(links.values())
