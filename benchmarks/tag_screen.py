"""The gestures on mentions' tags, which make links and set attributes."""

import re
from collections.abc import Sequence

from benchmarks.screen import Screen

_MIDDLE = """(key) => {
  const { x, y, width, height } =
    document.querySelector(`.piece[data-key="${CSS.escape(key)}"] .tag`).getBoundingClientRect();
  return [x + Math.min(width / 2, 20), y + height / 2];
}"""
_ONE_SCREEN = 560  # pixels


class TagScreen(Screen):
    def relate(self, type_: str, mentions: Sequence[str]) -> None:
        source, target = mentions
        if abs(self._middle(source)[1] - self._middle(target)[1]) < _ONE_SCREEN:
            self.reach(600, lambda: [self._middle(x)[1] for x in mentions])
            if self.page.locator(".piece.selected").count():  # they would all be linked
                self._click_tag(source)
            self.gestures["drag a tag"] += 1
            self.page.mouse.move(*self._middle(source))
            self.page.mouse.down()
            self.page.mouse.move(*self._middle(target), steps=3)
            self.page.mouse.up()
        else:
            self._select([source])
            self.press(">")
            self._click_tag(target)
        self._choose(type_)

    def join(self, type_: str, mentions: Sequence[str]) -> None:
        if len(mentions) == 2:
            return self.relate(type_, mentions)
        self._select(mentions)
        self.press(">")
        self.settle()
        if not self.page.locator(".choices").count():  # that only brought the first into view
            self.press(">")
        return self._choose(f"Each other, as {type_}")

    def give_value(self, value: str, mentions: Sequence[str]) -> None:
        self._select(mentions)
        self._press_value(value)

    def _press_value(self, value: str) -> None:
        """By the key that the side panel shows beside it."""
        button = self.page.locator(".values").get_by_role("button", name=value, exact=True)
        self.press(button.get_attribute("aria-keyshortcuts") or "")

    def _select(self, mentions: Sequence[str]) -> None:
        for at, mention in enumerate(mentions):
            self._click_tag(mention, adds=at > 0)

    def _choose(self, title: str) -> None:
        """Nothing is asked where only one type fits."""
        self.settle()
        if self.page.locator(".choices").count():
            entry = self.page.locator(".choices button").filter(
                has_text=re.compile(f"^. {re.escape(title)}$")
            )
            self.gestures["choose"] += 1
            self.page.keyboard.press(entry.locator("kbd").inner_text())

    def _click_tag(self, mention: str, *, adds: bool = False) -> None:
        self.reach(600, lambda: [self._middle(mention)[1]])
        self.gestures["click a tag"] += 1
        if adds:  # only now: with Shift, the wheel would scroll sideways
            self.page.keyboard.down("Shift")
        self.page.mouse.click(*self._middle(mention))
        self.page.keyboard.up("Shift")

    def _middle(self, mention: str) -> tuple[float, float]:
        self.settle()
        x, y = self.page.evaluate(_MIDDLE, mention)
        return x, y
