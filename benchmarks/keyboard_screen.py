"""The editor for someone who has no mouse, and works with the keys on the words."""

from benchmarks.screen import BOXES, Drawn, Screen
from ml.mentions import Fragment

# Each key, with the offset of the character that it is drawn over.
_KEYS = f"""() => {{ {BOXES}
  const places = [...document.querySelectorAll(".words")].flatMap((row) =>
    boxes(row).map((box, at) => [box, Number(row.dataset.start) + at]));
  return [...document.querySelectorAll(".word-keys kbd")].map((cap) => {{
    const {{ left, bottom }} = cap.getBoundingClientRect();
    const away = ([box]) => Math.abs(box.left - left - 4.5) + 3 * Math.abs(box.top + 4 - bottom);
    return [places.reduce((a, b) => (away(a) < away(b) ? a : b))[1], cap.textContent];
  }});
}}"""
_ARMING = {"Shift": "+", "Control": "&"}
_MOST_ROUNDS = 30


class KeyboardScreen(Screen):
    def read_to_the_end(self) -> None:
        while self.text.strip() and not self.is_in_view(len(self.text.rstrip()) - 1):
            self.press("PageDown")
            self.page.wait_for_timeout(400)

    def take_reading(self, index: int) -> None:
        for key in self.page.locator(".reading kbd").nth(index).inner_text():
            self.press(key)

    def focus(self, mention: Drawn) -> None:
        if abs(self._steps_to(mention)) > 1:
            self._release()
            self._press_word(mention.fragments[0][0])
        while steps := self._steps_to(mention):
            self.press("ArrowRight" if steps > 0 else "ArrowLeft")

    def reject(self, mention: Drawn) -> None:
        self.focus(mention)
        self._see_focus()
        self.press("Delete")

    def drag(self, piece: Fragment, holding: str | None = None) -> None:
        if holding:
            self._see_focus()
            self.press(_ARMING[holding])
        else:
            self._release()
        letters = [at for at in range(*piece) if self.text[at].isalnum()] or [piece[0]]
        self._press_word(letters[0])
        self._press_word(letters[-1])
        if not self.is_whole_words(piece):
            self._move_edge(piece[0], 0, "ArrowUp", "ArrowDown")
            self._move_edge(piece[1], -1, "ArrowLeft", "ArrowRight")

    def _move_edge(self, wanted: int, end: int, back: str, on: str) -> None:
        """By characters, if the focused mention ends within the word that it should end in."""
        for _ in range(_MOST_ROUNDS):
            focused = next((x.fragments for x in self.drawn() if x.is_focused), None)
            edge = focused[end][end] if focused else wanted
            between = self.text[min(edge, wanted) : max(edge, wanted)]
            if not between or len(between.split()) > 1 or between[end].isspace():
                return
            self.press(f"Alt+Shift+{back if wanted < edge else on}")

    def _steps_to(self, mention: Drawn) -> int:
        drawn = sorted(self.drawn(), key=lambda x: (x.fragments[0][0], x.fragments[-1][1]))
        focused = next((at for at, x in enumerate(drawn) if x.is_focused), -1)
        return [x.fragments for x in drawn].index(mention.fragments) - focused

    def _see_focus(self) -> None:
        """A key only brings a mention back that is out of view, and so costs a press more."""
        focused = next((x.fragments for x in self.drawn() if x.is_focused), ())
        if focused and not any(self.is_in_view(start) for start, _ in focused):
            self.press(" ")

    def _release(self) -> None:
        if self.page.locator(".word-keys .pressed").count():
            self.press("Escape")

    def _press_word(self, offset: int) -> None:
        for _ in range(_MOST_ROUNDS):
            self.settle()
            keyed = self.page.evaluate(_KEYS)
            before = [(start, key) for start, key in keyed if start <= offset]
            if before and (
                before[-1][0] < keyed[-1][0] or self.text[keyed[-1][0] : offset + 1].isalnum()
            ):
                self.gestures["a word's key"] += 1
                self.page.keyboard.press(before[-1][1])
                return
            self.press("\\")
