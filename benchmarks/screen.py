"""The editor as a person has it: what is drawn, and real keys and mouse, with each gesture counted.

A mention's characters are worked out from the pixels that its bars lie under.
"""

import re
import time
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from playwright.sync_api import Locator, Page

from ml.mentions import Fragment, Fragments, components

BOXES = """
const boxes = (row) => {
  let units = 0;
  return Array.from(row.textContent, (character) => {
    const range = new Range();
    range.setStart(row.firstChild, units);
    range.setEnd(row.firstChild, (units += character.length));
    return range.getBoundingClientRect();
  });
};"""
_DRAWN = f"""() => {{ {BOXES}
  const drawn = new Map();
  for (const piece of document.querySelectorAll(".piece")) {{
    const row = piece.closest(".row").querySelector(".words"), start = Number(row.dataset.start);
    const is = (kind) => piece.classList.contains(kind);
    const mention = drawn.get(piece.dataset.key) ?? [[], is("suggestion"), is("focused")];
    drawn.set(piece.dataset.key, mention);
    for (const bar of piece.querySelectorAll(".bar")) {{
      const {{ left, right }} = bar.getBoundingClientRect();
      const above = boxes(row).map((x) => left < x.x + x.width / 2 && x.x + x.width / 2 < right);
      mention[0].push([start + above.indexOf(true), start + above.lastIndexOf(true) + 1]);
    }}
  }}
  return [...drawn.values()];
}}"""
_CHARACTER = f"""(offset) => {{ {BOXES}
  const row = [...document.querySelectorAll(".words")].findLast((x) => x.dataset.start <= offset);
  const {{ left, right, y, height }} = boxes(row)[offset - row.dataset.start];
  return [left, right, y + height / 2];
}}"""
_FRAME = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
_IN_A_NUMBER = re.compile(r"\d[.,]\d|[<>≤≥.]\d")  # which a drag takes whole
_TOP, _BOTTOM = 125, 830  # pixels, between the bars
# Seconds. The editor takes anything quicker for a double press, as no person means it.
_GLANCE, _BETWEEN_CLICKS = 0.5, 0.35


class Drawn(NamedTuple):
    fragments: Fragments
    is_suggestion: bool
    is_focused: bool


def _wait_until(moment: float) -> None:
    time.sleep(max(moment - time.monotonic(), 0))


class Screen:
    def __init__(self, page: Page) -> None:
        self.page, self.text = page, ""
        self.gestures: Counter[str] = Counter()
        self._opened_at = self._clicked_at = 0.0

    def name(self) -> str:
        """Of the document that has just opened."""
        name = self.page.locator(".editor h1").inner_text()
        self._opened_at = time.monotonic()
        return name

    def accept(self) -> None:
        self.wait_for_details()
        _wait_until(self._opened_at + _GLANCE)
        if self.page.locator(".piece.proposing").count():
            time.sleep(_GLANCE)  # they may only just have appeared
        self.press("Enter")

    def wait_for_details(self) -> None:
        self.settle()
        self.page.wait_for_selector("main[data-details=shown]")

    def settle(self) -> None:
        self.page.evaluate(_FRAME)

    def is_in_view(self, offset: int) -> bool:
        return _TOP <= self._character(offset)[2] <= _BOTTOM

    def drawn(self) -> list[Drawn]:
        self.settle()
        listed = self.page.evaluate(_DRAWN)
        return sorted(Drawn(components(self.text, map(tuple, x)), *rest) for x, *rest in listed)

    def phrase(self, fragments: Fragments) -> str:
        return " … ".join(" ".join(self.text[start:end].split()) for start, end in fragments)

    def readings(self) -> list[list[str]]:
        """The phrases of each reading that the side list offers for the focused mention."""
        offered = self.page.locator(".reading span").all_inner_texts()
        return [
            [" ".join(phrase.split()) for phrase in reading.split(" · ")] for reading in offered
        ]

    def press(self, key: str) -> None:
        self.gestures[key] += 1
        self.page.keyboard.press(key)

    def read_to_the_end(self) -> None:
        self.reach(600, lambda: [self._character(len(self.text.rstrip()) - 1)[2]])

    def take_reading(self, index: int) -> None:
        self._click(self.page.locator(".reading").nth(index), "choose a reading")

    def focus(self, mention: Drawn) -> None:
        self._click(self._entry(mention).locator(".line"), "focus")

    def reject(self, mention: Drawn) -> None:
        self._click(self._entry(mention).get_by_title("Reject", exact=True), "reject")

    def drag(self, piece: Fragment, holding: str | None = None) -> None:
        start, end = piece
        self.reach(600, lambda: [self._character(at)[2] for at in (start, end - 1)])
        (left, _, first_y), (_, right, last_y) = self._character(start), self._character(end - 1)
        keys = [*([holding] if holding else []), *([] if self.is_whole_words(piece) else ["Alt"])]
        self.gestures[f"{holding}+drag" if holding else "drag"] += 1
        for key in keys:
            self.page.keyboard.down(key)
        self.page.mouse.move(left + 1, first_y)
        self.page.mouse.down()
        self.page.mouse.move(right - 1, last_y, steps=2)
        self.page.mouse.up()
        for key in keys:
            self.page.keyboard.up(key)

    def is_whole_words(self, piece: Fragment) -> bool:
        start, end = piece
        inside, outside = (
            self.text[start] + self.text[end - 1],
            self.text[start - 1 : start] + self.text[end : end + 1],
        )
        around = (self.text[max(at - 2, 0) : at + 2] for at in piece)
        if any(_IN_A_NUMBER.search(some) for some in around):
            return False
        return inside.isalnum() and not any(x.isalnum() or x in "'’" for x in outside)

    def _character(self, offset: int) -> list[float]:
        return list(self.page.evaluate(_CHARACTER, offset))

    def _entry(self, mention: Drawn) -> Locator:
        phrase = self.phrase(mention.fragments)
        alike = [x.fragments for x in self.drawn() if self.phrase(x.fragments) == phrase]
        listed = self.page.locator(".mentions .phrase").all_inner_texts()
        places = [at for at, x in enumerate(listed) if " ".join(x.split()) == phrase]
        return self.page.locator(".mentions li").nth(places[alike.index(mention.fragments)])

    def _click(self, target: Locator, kind: str) -> None:
        def middle(locator: Locator) -> tuple[float, float, float]:
            box = locator.bounding_box()
            assert box
            return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, box["height"] / 2

        x, y, half = middle(self.page.locator(".mentions"))
        self.reach(x, lambda: [middle(target)[1]], y - half + 2, y + half - 2)
        self.gestures[kind] += 1
        _wait_until(self._clicked_at + _BETWEEN_CLICKS)
        self.page.mouse.click(*middle(target)[:2])
        self._clicked_at = time.monotonic()

    def reach(
        self,
        x: float,
        heights: Callable[[], list[float]],
        top: float = _TOP,
        bottom: float = _BOTTOM,
    ) -> None:
        """A turn of the wheel is a gesture too, and goes a screenful at most."""
        room, before = bottom - top, None
        while (now := heights()) != before and not top <= min(now) <= max(now) <= bottom:
            self.gestures["scroll"] += 1
            self.page.mouse.move(x, (top + bottom) / 2)
            self.page.mouse.wheel(0, max(min(min(now) - top - room / 5, room), -room))
            self.page.wait_for_timeout(400)
            before = now
