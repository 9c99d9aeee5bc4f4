"""The gestures on whole findings, and what the page shows of them.

A person reads that from the tags and the arcs. Here it is read from what the page draws them from.
"""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from playwright.sync_api import expect

import ml
from benchmarks.tag_screen import TagScreen
from ml.mentions import as_fragments, components

_LOOK = """() => {
  const list = document.querySelector(".mentions");
  const own = Object.keys(list).find((name) => name.startsWith("__reactFiber"));
  let root = list[own];
  while (root.return) root = root.return;
  const find = (node) => {
    for (; node; node = node.sibling) {
      const props = node.memoizedProps;
      const found = props?.items && props.state ? props : find(node.child);
      if (found) return found;
    }
  };
  const { items, state } = find(root.stateNode.current);
  return JSON.stringify([items, state.focus, state.label]);
}"""
_LABEL_KEYS = """() => Object.fromEntries([...document.querySelectorAll(".strip button")].map(
  (x) => [x.firstChild.textContent, x.querySelector("kbd")?.textContent.toLowerCase()]))"""
_ROW = 34  # pixels, of an entry in the side list


class Seen(NamedTuple):
    mentions: Mapping[ml.Mention, str]  # with their keys, in the list's order
    annotations: set[ml.Mention]
    made: set[ml.Detail]
    suggested: Mapping[ml.Detail, float]  # with their confidences
    focused: ml.Mention | None
    label: str  # that a drag draws


class FindingScreen(TagScreen):
    def look(self) -> Seen:
        self.settle()
        items, focus, label = json.loads(self.page.evaluate(_LOOK))
        by_key = {
            x["key"]: ml.Mention(x["label"], components(self.text, as_fragments(x["fragments"])))
            for x in items
        }

        def detail(x: dict[str, Any]) -> ml.Detail:
            target = by_key[x["other"]] if x["other"] else None
            return ml.Detail(x["kind"], x["name"], by_key[x["mention"]], x["value"], target)

        own = (x for item in items for x in item["details"] if x["kind"] != "event")
        return Seen(
            {mention: key for key, mention in by_key.items()},
            {by_key[x["key"]] for x in items if x["mention"]},
            {detail(x) for x in own if not x["other"] or x["other"] in by_key},
            {detail(x): x["suggested"]["confidence"] for item in items for x in item["suggested"]},
            by_key.get(focus),
            label,
        )

    def finish(self) -> None:
        name = self.page.locator(".editor h1").inner_text()
        self.accept()
        expect(self.page.locator("h1")).not_to_have_text(name, timeout=60_000)

    def take(self, mention: ml.Mention, seen: Seen) -> None:
        """Have it in focus and in view."""
        if mention == seen.focused:
            self.reach(600, lambda: [self._middle(seen.mentions[mention])[1]])
        else:
            self._click_tag(seen.mentions[mention])

    def give_label(self, label: str) -> None:
        if key := self.page.evaluate(_LABEL_KEYS)[label]:
            self.gestures["label"] += 1
            return self.page.keyboard.press(key)
        self.press("'")
        for letter in label.lower():
            self.gestures["type"] += 1
            self.page.keyboard.type(letter)
            if self.page.locator("#label-choice-0").get_attribute("title") == label:
                break
        self.gestures["type"] += 1
        return self.page.keyboard.press("Enter")

    def drop(self, mention: ml.Mention, seen: Seen) -> None:
        """By its ✕ in the side list, if that is in view, and else by Delete."""
        entry = self.page.locator(f".mentions li[data-index='{[*seen.mentions].index(mention)}']")
        button = entry.get_by_title("Reject", exact=True)
        frame = self.page.locator(".mentions").bounding_box()
        box = button.bounding_box() if button.count() else None
        if box and frame and 0 <= box["y"] - frame["y"] <= frame["height"] - _ROW:
            self._click(button, "reject")
        else:
            self.take(mention, seen)
            self.press("Delete")

    def reject_detail(self, detail: ml.Detail, seen: Seen) -> None:
        self.take(detail.mention, seen)
        own = [x for x in seen.suggested if x.mention == detail.mention]
        if detail == min(own, key=seen.suggested.__getitem__):
            self.press("_")
        else:
            self._click(self.page.get_by_title("Turn this down").nth(own.index(detail)), "reject")

    def set_value(self, detail: ml.Detail, seen: Seen) -> None:
        self.take(detail.mention, seen)
        self._press_value(detail.value or detail.name)
